package dev.replicheck.testkit.internal.history;

import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a search has yet to try, by how far into the history it has got.
 *
 * <p>Going deepest first would try every hopeless variation of one level while the mistake lies just before it. Going
 * level by level would try every variation of a history that is plainly valid. So this sweeps towards the end, taking
 * the best of each level, and sweeps start 1, 2, 1, 4, 1, 2, 1, 8... levels back. A wrong turn is mended close to where
 * it shows, and every level gets a share of the work.
 */
final class LevelQueues<T> {
    private final NavigableMap<Integer, Queue<T>> queues = new TreeMap<>();
    private final Comparator<T> bestFirst;
    private int current = -1;
    private int deepest;
    private long sweeps;

    LevelQueues(Comparator<T> bestFirst) {
        this.bestFirst = bestFirst;
    }

    void add(int level, T item) {
        queues.computeIfAbsent(level, it -> new PriorityQueue<>(bestFirst)).add(item);
        if (level > deepest) {
            deepest = level;
            sweeps = 0;
        }
    }

    /** Removes the next to try. It is null if there is none. */
    @Nullable
    T next() {
        if (queues.isEmpty()) {
            return null;
        }
        Map.Entry<Integer, Queue<T>> level = queues.higherEntry(current);
        if (level == null) {
            level = queues.higherEntry((int) Math.max(-1, queues.lastKey() - Long.lowestOneBit(++sweeps)));
        }
        current = level.getKey();
        T best = level.getValue().remove();
        if (level.getValue().isEmpty()) {
            queues.remove(current);
        }
        return best;
    }
}

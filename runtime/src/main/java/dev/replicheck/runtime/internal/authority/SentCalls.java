package dev.replicheck.runtime.internal.authority;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.record.CallsSection.SentCall;
import dev.replicheck.runtime.internal.wire.ShapedValue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An entity's durable calls that have no outcome yet, in a queue for each target. */
public final class SentCalls {
    private static final int MAX_CALLS = 10_000;
    private static final int MAX_BYTES = 4 << 20;

    private final Map<EntityId, ArrayDeque<SentCall>> queues = new LinkedHashMap<>(0);
    private final Map<String, Integer> countsByField = new HashMap<>(0);
    private long madeInThisEpoch;
    private int count;
    private int bytes;

    /**
     * Queues a call, or returns null if there is no room. Its number begins with the epoch, so numbers rise through
     * handovers and restores with no counter to keep.
     */
    public @Nullable SentCall offer(EntityId target, int epoch, List<String> names, ShapedValue argument) {
        if (count >= MAX_CALLS || bytes + argument.weight() > MAX_BYTES) {
            return null;
        }
        SentCall call = new SentCall(target, ((long) epoch << Integer.SIZE) + ++madeInThisEpoch, names, argument);
        add(call);
        return call;
    }

    /** Returns the calls to one target, oldest first. */
    public Collection<SentCall> to(EntityId target) {
        ArrayDeque<SentCall> queue = queues.get(target);
        return queue == null ? List.of() : Collections.unmodifiableCollection(queue);
    }

    public @Nullable SentCall oldestTo(EntityId target) {
        ArrayDeque<SentCall> queue = queues.get(target);
        return queue == null ? null : queue.getFirst();
    }

    /** Returns the number of the newest call to a target, or 0. */
    public long newestTo(EntityId target) {
        ArrayDeque<SentCall> queue = queues.get(target);
        return queue == null ? 0 : queue.getLast().number();
    }

    public void removeOldestTo(EntityId target) {
        queues.computeIfPresent(target, (same, queue) -> {
            tally(queue.remove(), -1);
            return queue.isEmpty() ? null : queue;
        });
    }

    /** Counts the calls that were made with a field of any of these names. */
    public int countMadeWith(List<String> names) {
        int made = 0;
        for (String name : names) {
            made += countsByField.getOrDefault(name, 0);
        }
        return made;
    }

    public Set<EntityId> targets() {
        return Collections.unmodifiableSet(queues.keySet());
    }

    List<SentCall> pack() {
        List<SentCall> packed = new ArrayList<>();
        queues.forEach((target, queue) -> packed.addAll(queue));
        return packed;
    }

    void add(SentCall call) {
        queues.computeIfAbsent(call.target(), absent -> new ArrayDeque<>()).add(call);
        tally(call, 1);
    }

    private void tally(SentCall call, int change) {
        count += change;
        bytes += change * call.argument().weight();
        countsByField.merge(call.names().get(0), change, Integer::sum);
    }
}

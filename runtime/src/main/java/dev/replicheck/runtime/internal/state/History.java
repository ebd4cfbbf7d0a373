package dev.replicheck.runtime.internal.state;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A variable's encoded values over its last ticks. It holds only the changes, so an idle variable costs nothing. */
final class History {
    private final int ticks;
    private final TreeMap<Long, byte[]> changes = new TreeMap<>();

    History(int ticks) {
        this.ticks = ticks;
    }

    void record(long tick, byte[] value) {
        changes.tailMap(tick, true).clear();
        changes.put(tick, value);
        Long oldestNeeded = changes.floorKey(tick - ticks);
        if (oldestNeeded != null) {
            changes.headMap(oldestNeeded).clear();
        }
    }

    Optional<byte[]> at(long tick, long now) {
        return tick > now || tick <= now - ticks
                ? Optional.empty()
                : Optional.ofNullable(changes.floorEntry(tick)).map(Map.Entry::getValue);
    }
}

package dev.replicheck.runtime.internal.authority;

import dev.replicheck.runtime.internal.probe.DeclaredRpc.Cap;
import dev.replicheck.runtime.internal.wire.CallHistory.RecentCalls;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The calls to one entity that count against its RPCs' caps. It goes by players' names, so reconnecting gains nothing. */
public final class CallRates {
    // Comparable, so that names that collide keep the table fast.
    private record Key(String player, String rpc) implements Comparable<Key> {
        // Written out because every capped call looks it up, and a record's own is slow in a cold JVM.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key that && player.equals(that.player) && rpc.equals(that.rpc);
        }

        @Override
        public int hashCode() {
            return 31 * player.hashCode() + rpc.hashCode();
        }

        @Override
        public int compareTo(Key other) {
            return player.equals(other.player) ? rpc.compareTo(other.rpc) : player.compareTo(other.player);
        }
    }

    // When each call ceases to count. The least recently used come first.
    private final Map<Key, ArrayDeque<Long>> windows = new LinkedHashMap<>(0);

    /** Counts a call and returns true, unless the player has used up the cap. */
    public boolean admit(String player, String rpc, Cap cap, long now) {
        Key key = new Key(player, rpc);
        ArrayDeque<Long> window = windows.computeIfAbsent(key, absent -> new ArrayDeque<>());
        while (!window.isEmpty() && window.getFirst() <= now) {
            window.remove();
        }
        if (window.size() >= cap.calls()) {
            return false;
        }
        window.add(now + cap.periodNanos());
        windows.remove(key);
        windows.put(key, window);
        for (Iterator<ArrayDeque<Long>> oldestFirst = windows.values().iterator();
                oldestFirst.next().getLast() <= now; ) {
            oldestFirst.remove();
        }
        return true;
    }

    List<RecentCalls> pack(long now) {
        List<RecentCalls> packed = new ArrayList<>();
        windows.forEach((key, window) -> {
            List<Long> left = window.stream()
                    .filter(end -> end > now)
                    .map(end -> end - now)
                    .toList();
            if (!left.isEmpty()) {
                packed.add(new RecentCalls(key.player, key.rpc, left));
            }
        });
        return packed;
    }

    void inherit(List<RecentCalls> packed, long now) {
        for (RecentCalls recent : packed) {
            ArrayDeque<Long> window = new ArrayDeque<>();
            recent.nanosLeft().forEach(left -> window.add(now + left));
            windows.put(new Key(recent.player(), recent.rpc()), window);
        }
    }
}

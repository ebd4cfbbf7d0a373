package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.internal.wire.RpcEvent;
import dev.replicheck.runtime.internal.wire.Viewers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * A primary's reliable RPCs to its proxies. The recent ones travel in a handover and are offered again, since the new
 * authority's first word can overtake the old one's last.
 */
final class EventLog {
    private static final int MAX_UNSENT_BYTES = 4 << 20;
    private static final int MAX_RECENT_BYTES = 256 << 10;
    private static final int OVERHEAD_BYTES = 64;

    private final List<RpcEvent> unsent = new ArrayList<>();
    private final ArrayDeque<RpcEvent> recent = new ArrayDeque<>(0);

    private int unsentBytes;
    private int recentBytes;

    int unsentCount() {
        return unsent.size();
    }

    boolean hasUnsentForChosen() {
        return unsent.stream().anyMatch(event -> event.viewers().scope() == Viewers.Scope.CHOSEN);
    }

    /** Queues an event for the next publication, unless this tick's are too many. */
    boolean offer(RpcEvent event) {
        if (unsentBytes + weight(event) > MAX_UNSENT_BYTES) {
            return false;
        }
        unsentBytes += weight(event);
        return unsent.add(event);
    }

    List<RpcEvent> publish(long oldestTick) {
        List<RpcEvent> events = List.copyOf(unsent);

        unsent.clear();
        unsentBytes = 0;
        remember(events, oldestTick);
        return events;
    }

    List<RpcEvent> recent(long oldestTick) {
        remember(List.of(), oldestTick);
        return List.copyOf(recent);
    }

    /** Takes over the recent events of the previous authority. */
    void inherit(List<RpcEvent> events) {
        recent.clear();
        recentBytes = 0;
        remember(events, 0);
    }

    private void remember(List<RpcEvent> events, long oldestTick) {
        for (RpcEvent event : events) {
            recent.add(event);
            recentBytes += weight(event);
        }
        while (!recent.isEmpty()
                && (recentBytes > MAX_RECENT_BYTES || recent.getFirst().tick() < oldestTick)) {
            recentBytes -= weight(recent.remove());
        }
    }

    private static int weight(RpcEvent event) {
        int weight = OVERHEAD_BYTES + event.arguments().length;
        for (String player : event.viewers().players()) {
            weight += player.length();
        }
        return weight;
    }
}

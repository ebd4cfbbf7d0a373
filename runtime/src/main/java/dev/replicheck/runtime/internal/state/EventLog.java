package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.internal.wire.RpcEvent;
import dev.replicheck.runtime.internal.wire.Viewers;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * A primary's reliable RPCs to its proxies. The recent ones travel in a handover and are offered again, since the new
 * authority's first word can overtake the old one's last.
 *
 * <p>Their age is measured on each worker's own clock, and travels as the time left. A restart can skip ticks.
 */
final class EventLog {
    // Longer than a connection survives in silence, so longer than one authority's words can lag behind the next's.
    private static final long RECENT_NANOS = Duration.ofSeconds(10).toNanos();
    private static final int MAX_UNSENT_BYTES = 4 << 20;
    private static final int MAX_RECENT_BYTES = 256 << 10;
    private static final int OVERHEAD_BYTES = 64;

    private record Kept(RpcEvent event, long until) {}

    private final List<RpcEvent> unsent = new ArrayList<>();
    private final ArrayDeque<Kept> recent = new ArrayDeque<>(0);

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

    List<RpcEvent> publish(long now) {
        List<RpcEvent> events = List.copyOf(unsent);
        unsent.clear();
        unsentBytes = 0;
        for (RpcEvent event : events) {
            keep(event, now + RECENT_NANOS);
        }
        forgetOld(now);
        return events;
    }

    List<RpcEvent> recent(long now) {
        forgetOld(now);
        List<RpcEvent> events = new ArrayList<>();
        for (Kept kept : recent) {
            events.add(kept.event);
        }
        return events;
    }

    /** Returns for how much longer each of the events that {@link #recent} has just returned is to be kept. */
    List<Long> nanosLeft(long now) {
        List<Long> left = new ArrayList<>();
        for (Kept kept : recent) {
            left.add(kept.until - now);
        }
        return left;
    }

    /** Takes over the recent events of the previous authority. */
    void inherit(List<RpcEvent> events, List<Long> nanosLeft, long now) {
        recent.clear();
        recentBytes = 0;
        for (int i = 0; i < events.size(); i++) {
            keep(events.get(i), now + nanosLeft.get(i));
        }
    }

    private void keep(RpcEvent event, long until) {
        recent.add(new Kept(event, until));
        recentBytes += weight(event);
    }

    private void forgetOld(long now) {
        while (!recent.isEmpty() && (recentBytes > MAX_RECENT_BYTES || recent.getFirst().until < now)) {
            recentBytes -= weight(recent.remove().event);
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

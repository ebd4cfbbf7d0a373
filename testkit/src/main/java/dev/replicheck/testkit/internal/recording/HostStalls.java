package dev.replicheck.testkit.internal.recording;

import dev.replicheck.simnet.internal.trace.TraceEvent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The faults that keep a host from reading, by which a message's wait in its socket is explained. */
final class HostStalls {
    private static final List<String> KINDS = List.of("pause", "slow", "not reading");

    private record Stall(TraceEvent.FaultStarted start, long end) {}

    private final Map<String, Map<String, Stall>> latestByHostAndKind = new HashMap<>();
    private final Map<Long, TraceEvent.FaultStarted> open = new HashMap<>();

    void read(TraceEvent event) {
        if (event instanceof TraceEvent.FaultStarted start && KINDS.contains(start.kind())) {
            open.put(start.fault(), start);
            keep(new Stall(start, Long.MAX_VALUE));
        } else if (event instanceof TraceEvent.FaultEnded ended) {
            TraceEvent.FaultStarted start = open.remove(ended.fault());
            if (start != null) {
                keep(new Stall(start, ended.time()));
            }
        }
    }

    /** Marks a message that has lain unread until now as held up by each stall of its receiver in that time. */
    void explainWait(SentMessage message, long now) {
        long arrival = message.arrival().orElse(now);
        Map<String, Stall> stalls = latestByHostAndKind.get(message.sent().to());
        if (arrival < now && stalls != null) {
            stalls.values().stream()
                    .filter(stall -> stall.end() > arrival)
                    .forEach(stall -> message.delayed(stall.start().text()));
        }
    }

    private void keep(Stall stall) {
        for (String host : stall.start().hosts()) {
            latestByHostAndKind
                    .computeIfAbsent(host, it -> new TreeMap<>())
                    .put(stall.start().kind(), stall);
        }
    }
}

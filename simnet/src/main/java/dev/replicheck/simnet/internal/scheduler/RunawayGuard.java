package dev.replicheck.simnet.internal.scheduler;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Stops a run whose events crowd out time. Only the last events before the limit pay for finding out why. */
final class RunawayGuard {
    private static final long SECOND = 1_000_000_000L;
    private static final int SAMPLE = 1_000;

    private final Map<String, Integer> busy = new TreeMap<>();
    private long limit = 2_000_000;
    private long secondEnd = SECOND;
    private long count;

    void limit(long eventsPerSecond) {
        if (eventsPerSecond < 1) {
            throw new IllegalArgumentException("The event limit must be positive, but was " + eventsPerSecond);
        }
        limit = eventsPerSecond;
    }

    void count(Event event, long now) {
        if (now >= secondEnd) {
            secondEnd = Scheduler.plus(now - now % SECOND, SECOND);
            count = 0;
            busy.clear();
        }
        if (++count > limit - SAMPLE) {
            sample(event);
        }
    }

    private void sample(Event event) {
        busy.merge((event.host == null ? "the test" : event.host.name()) + ": " + event.label(), 1, Integer::sum);
        if (count > limit) {
            int total = busy.values().stream().mapToInt(Integer::intValue).sum();
            String busiest = busy.entrySet().stream()
                    .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                    .limit(5)
                    .map(it -> String.format(Locale.ROOT, "\n  %3d%%  %s", 100 * it.getValue() / total, it.getKey()))
                    .collect(Collectors.joining());
            throw new Runaway("Runaway: more than " + limit + " events in one simulated second. Busiest:" + busiest);
        }
    }
}

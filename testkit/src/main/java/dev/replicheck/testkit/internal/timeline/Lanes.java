package dev.replicheck.testkit.internal.timeline;

import dev.replicheck.simnet.internal.trace.TraceEvent;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers the hosts from top to bottom so that state flows downwards. The first lane is the test's own. */
final class Lanes {
    private static final String TEST = "(test)";
    private static final List<String> TIERS = List.of("store", "coordinator", "worker", "server", "gateway");
    private static final Pattern DIGITS = Pattern.compile("[0-9]+");

    private final Map<String, Integer> numbers = new LinkedHashMap<>();

    Lanes(List<TraceEvent> events) {
        Set<String> hosts = new LinkedHashSet<>();
        for (TraceEvent event : events) {
            if (event instanceof TraceEvent.Sent sent) {
                hosts.add(sent.from());
                hosts.add(sent.to());
            } else if (event instanceof TraceEvent.Note note && note.host() != null) {
                hosts.add(note.host());
            }
        }
        of(null);
        hosts.stream()
                .sorted(Comparator.comparingInt(Lanes::tier).thenComparing(Lanes::withPaddedNumbers))
                .forEach(this::of);
    }

    /** The lane of a host, or of the test for null. */
    int of(@Nullable String host) {
        return numbers.computeIfAbsent(host == null ? TEST : host, unused -> numbers.size());
    }

    List<String> names() {
        return List.copyOf(numbers.keySet());
    }

    private static int tier(String host) {
        int tier = 0;
        while (tier < TIERS.size() && !host.startsWith(TIERS.get(tier))) {
            tier++;
        }
        return tier;
    }

    private static String withPaddedNumbers(String host) {
        return DIGITS.matcher(host)
                .replaceAll(digits -> "0".repeat(Math.max(0, 9 - digits.group().length())) + digits.group());
    }
}

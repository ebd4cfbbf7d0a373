package dev.replicheck.testkit.internal.report;

import dev.replicheck.testkit.internal.run.Reach;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a test's runs reached, and what it means if they missed something. */
public final class CoverageReport {
    private CoverageReport() {}

    /** One line. */
    public static String brief(TestId test, String runs, Reach reach) {
        StringBuilder line = new StringBuilder(test.shortName() + ": " + runs);
        if (!reach.of(Reach.Kind.ACTION).isEmpty()) {
            line.append(", ").append(FailureReport.count(reach.total(Reach.Kind.ACTION), "action"));
        }
        if (!reach.of(Reach.Kind.FAULT).isEmpty()) {
            line.append(", ").append(FailureReport.count(reach.total(Reach.Kind.FAULT), "fault"));
        }
        line.append(", ")
                .append(FailureReport.count(reach.of(Reach.Kind.AIMED).size(), "kind"))
                .append(" of moment hit");
        List<String> missed = new ArrayList<>(reach.missed(Reach.Kind.ACTION));
        missed.addAll(reach.missed(Reach.Kind.FAULT));
        line.append(missed.isEmpty() ? "" : "; never ran: " + String.join(", ", missed));
        reach.of(Reach.Kind.REFUSED)
                .forEach((rpc, times) -> line.append("; " + rpc + " refused " + FailureReport.count(times, "time")));
        return line.toString();
    }

    public static String full(TestId test, String runs, Reach reach) {
        return brief(test, runs, reach)
                + counts("actions", reach.of(Reach.Kind.ACTION))
                + counts("faults", reach.of(Reach.Kind.FAULT))
                + counts("moments", reach.of(Reach.Kind.MOMENT))
                + counts("aimed at", reach.of(Reach.Kind.AIMED))
                + counts("sometimes", reach.of(Reach.Kind.SOMETIMES));
    }

    /** Why passing proved nothing, or null if it did. */
    public static @Nullable String gap(String runs, Reach reach) {
        List<String> neverTrue = reach.missed(Reach.Kind.SOMETIMES);
        if (!neverTrue.isEmpty()) {
            return "In " + runs + ", this was never so:\n  " + String.join("\n  ", neverTrue)
                    + "\nThe test does not reach what it is meant to. Check its actions and faults, or run more seeds.";
        }
        List<String> neverChecked = reach.missed(Reach.Kind.CHECKED);
        if (!neverChecked.isEmpty()) {
            return "In " + runs + ", these checks never got past their assumptions: " + String.join(", ", neverChecked);
        }
        if (!reach.of(Reach.Kind.ACTION).isEmpty() && reach.total(Reach.Kind.ACTION) == 0) {
            return "In " + runs + ", no action ever ran: " + String.join(", ", reach.missed(Reach.Kind.ACTION))
                    + ".\nEach had a false precondition, a failed assumption or an empty list to pick from, or had no time to run.";
        }
        return null;
    }

    private static String counts(String label, Map<String, Long> counts) {
        return counts.isEmpty()
                ? ""
                : counts.entrySet().stream()
                        .map(it -> String.format(Locale.ROOT, "%s %,d", it.getKey(), it.getValue()))
                        .collect(Collectors.joining("; ", String.format(Locale.ROOT, "\n  %-10s ", label), ""));
    }
}

package dev.replicheck.testkit.internal.report;

import dev.replicheck.testkit.internal.run.Reach;
import dev.replicheck.testkit.internal.run.Reach.Kind;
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
        if (!reach.of(Kind.ACTION).isEmpty()) {
            line.append(", ").append(FailureReport.count(reach.total(Kind.ACTION), "action"));
        }
        if (!reach.of(Kind.FAULT).isEmpty()) {
            line.append(", ").append(FailureReport.count(reach.total(Kind.FAULT), "fault"));
        }
        line.append(", ")
                .append(FailureReport.count(reach.of(Kind.AIMED).size(), "kind"))
                .append(" of moment hit");
        long calls = reach.total(Kind.CALLED);
        if (calls > 0) {
            // Rounded down, so that 100% means all. A call from the set-up may have run since.
            long percent = Math.min(100, 100 * reach.total(Kind.RAN) / calls);
            line.append(", " + percent + "% of " + FailureReport.count(calls, "call") + " ran");
        }
        List<String> missed = new ArrayList<>(reach.missed(Kind.ACTION));
        missed.addAll(reach.missed(Kind.FAULT));
        missed.addAll(reach.only(Kind.CALLED, Kind.RAN));
        line.append(listed("never ran", missed));
        line.append(listed("never found a copy to run on", reach.only(Kind.CODE_GIVEN, Kind.CODE_RUN)));
        reach.of(Kind.REFUSED)
                .forEach((rpc, times) -> line.append("; " + rpc + " refused " + FailureReport.count(times, "time")));
        return line.toString();
    }

    public static String full(TestId test, String runs, Reach reach) {
        return brief(test, runs, reach)
                + counts("actions", reach.of(Kind.ACTION))
                + counts("faults", reach.of(Kind.FAULT))
                + counts("calls", reach.of(Kind.CALLED))
                + counts("calls run", reach.of(Kind.RAN))
                + counts("moments", reach.of(Kind.MOMENT))
                + counts("aimed at", reach.of(Kind.AIMED))
                + counts("sometimes", reach.of(Kind.SOMETIMES));
    }

    /** Why passing proved nothing, or null if it did. */
    public static @Nullable String gap(String runs, Reach reach) {
        String gap = neverSo(reach);
        gap = gap == null ? neverChecked(reach) : gap;
        gap = gap == null ? noStepDidAnything(reach) : gap;
        gap = gap == null ? noCallWasAnswered(reach) : gap;
        return gap == null ? null : "In " + runs + ", " + gap;
    }

    private static @Nullable String neverSo(Reach reach) {
        List<String> neverTrue = reach.missed(Kind.SOMETIMES);
        return neverTrue.isEmpty()
                ? null
                : "this was never so:\n  " + String.join("\n  ", neverTrue)
                        + "\nThe test does not reach what it is meant to. Check its actions and faults, or run more seeds.";
    }

    private static @Nullable String neverChecked(Reach reach) {
        List<String> checks = reach.missed(Kind.CHECKED);
        return checks.isEmpty() ? null : "these checks never got past their assumptions: " + String.join(", ", checks);
    }

    private static @Nullable String noStepDidAnything(Reach reach) {
        if (!hasSteps(reach)) {
            return reach.total(Kind.EMPTY) == 0
                    ? null
                    : "explore() had no action, fault or model. To let time pass, use sim.runFor().";
        }
        if (reach.of(Kind.ACTION).isEmpty()) {
            return reach.total(Kind.FAULT) > 0
                    ? null
                    : "no fault ever struck: " + String.join(", ", reach.missed(Kind.FAULT))
                            + ".\nEach had a false condition or nothing to strike, or had no time to.";
        }
        List<String> neverRan = reach.missed(Kind.ACTION);
        List<String> inVain = reach.only(Kind.CODE_GIVEN, Kind.CODE_RUN);
        if (neverRan.size() == reach.of(Kind.ACTION).size()) {
            return "no action ever ran: " + String.join(", ", neverRan)
                    + ".\nEach had a false precondition, a failed assumption or an empty list to pick from, or had no time to run.";
        }
        if (reach.of(Kind.ACTION).keySet().stream().allMatch(it -> neverRan.contains(it) || inVain.contains(it))) {
            return "no action ever found a copy to run on: " + String.join(", ", inVain)
                    + ".\nrunOn() was always false, or onAuthority() never found a writer. Check that the entity exists,"
                    + " that the node is up, and that the entity is within a client's interest.";
        }
        return null;
    }

    /** A refusal is an answer too, since a test may be about who is not allowed to call. */
    private static @Nullable String noCallWasAnswered(Reach reach) {
        long calls = reach.total(Kind.CALLED);
        if (!hasSteps(reach) || calls == 0 || reach.total(Kind.RAN) + reach.total(Kind.REFUSED) > 0) {
            return null;
        }
        return "no call was ever answered: " + FailureReport.count(calls, "call") + " of "
                + String.join(", ", reach.of(Kind.CALLED).keySet())
                + ", and no handler ran.\nSo the test says nothing about them. Check that the entity still exists and"
                + " that no scripted fault cuts the caller off for good, or explore for longer or with fewer faults.";
    }

    private static boolean hasSteps(Reach reach) {
        return !reach.of(Kind.ACTION).isEmpty() || !reach.of(Kind.FAULT).isEmpty();
    }

    private static String listed(String label, List<String> names) {
        return names.isEmpty() ? "" : "; " + label + ": " + String.join(", ", names);
    }

    private static String counts(String label, Map<String, Long> counts) {
        return counts.isEmpty()
                ? ""
                : counts.entrySet().stream()
                        .map(it -> String.format(Locale.ROOT, "%s %,d", it.getKey(), it.getValue()))
                        .collect(Collectors.joining("; ", String.format(Locale.ROOT, "\n  %-10s ", label), ""));
    }
}

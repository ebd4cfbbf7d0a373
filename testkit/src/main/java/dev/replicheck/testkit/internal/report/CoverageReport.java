package dev.replicheck.testkit.internal.report;

import static dev.replicheck.testkit.internal.report.Words.count;

import dev.replicheck.testkit.internal.run.Coverage;
import dev.replicheck.testkit.internal.run.Coverage.Kind;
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
    public static String brief(TestId test, String runs, Coverage coverage) {
        StringBuilder line = new StringBuilder(test.shortName() + ": " + runs);
        if (!coverage.of(Kind.ACTION).isEmpty()) {
            line.append(", ").append(count(coverage.total(Kind.ACTION), "action"));
        }
        if (!coverage.of(Kind.FAULT).isEmpty()) {
            line.append(", ").append(count(coverage.total(Kind.FAULT), "fault"));
        }
        line.append(", ").append(count(coverage.of(Kind.AIMED).size(), "kind")).append(" of moment hit");
        long calls = coverage.total(Kind.CALLED);
        if (calls > 0) {
            // Rounded down, so that 100% means all. A call from the set-up may have run since.
            long percent = Math.min(100, 100 * coverage.total(Kind.RAN) / calls);
            line.append(", " + percent + "% of " + count(calls, "call") + " ran");
        }
        List<String> missed = new ArrayList<>(coverage.missed(Kind.ACTION));
        missed.addAll(coverage.missed(Kind.FAULT));
        missed.addAll(coverage.only(Kind.CALLED, Kind.RAN));
        line.append(listed("never ran", missed));
        line.append(listed("never found a copy to run on", coverage.only(Kind.CODE_GIVEN, Kind.CODE_RUN)));
        coverage.of(Kind.REFUSED).forEach((rpc, times) -> line.append("; " + rpc + " refused " + count(times, "time")));
        return line.toString();
    }

    public static String full(TestId test, String runs, Coverage coverage) {
        return brief(test, runs, coverage)
                + counts("actions", coverage.of(Kind.ACTION))
                + counts("faults", coverage.of(Kind.FAULT))
                + counts("calls", coverage.of(Kind.CALLED))
                + counts("calls run", coverage.of(Kind.RAN))
                + counts("answers", coverage.of(Kind.ANSWERED))
                + counts("moments", coverage.of(Kind.MOMENT))
                + counts("aimed at", coverage.of(Kind.AIMED))
                + counts("sometimes", coverage.of(Kind.SOMETIMES));
    }

    /** Why passing proved nothing, or null if it did. */
    public static @Nullable String gap(String runs, Coverage coverage) {
        String gap = neverSo(coverage);
        gap = gap == null ? neverChecked(coverage) : gap;
        gap = gap == null ? noStepDidAnything(coverage) : gap;
        gap = gap == null ? noCallWasAnswered(coverage) : gap;
        gap = gap == null ? noAnswerWasCompared(coverage) : gap;
        return gap == null ? null : "In " + runs + ", " + gap;
    }

    private static @Nullable String neverSo(Coverage coverage) {
        List<String> neverTrue = coverage.missed(Kind.SOMETIMES);
        return neverTrue.isEmpty()
                ? null
                : "this was never so:\n  " + String.join("\n  ", neverTrue)
                        + "\nThe test does not reach what it is meant to. Check its actions and faults, or run more seeds.";
    }

    private static @Nullable String neverChecked(Coverage coverage) {
        List<String> checks = coverage.missed(Kind.CHECKED);
        return checks.isEmpty() ? null : "these checks never got past their assumptions: " + String.join(", ", checks);
    }

    private static @Nullable String noStepDidAnything(Coverage coverage) {
        if (!hasSteps(coverage)) {
            return coverage.total(Kind.EMPTY) == 0
                    ? null
                    : "explore() had no action, fault or model. To let time pass, use sim.runFor().";
        }
        if (coverage.of(Kind.ACTION).isEmpty()) {
            return coverage.total(Kind.FAULT) > 0
                    ? null
                    : "no fault ever struck: " + String.join(", ", coverage.missed(Kind.FAULT))
                            + ".\nEach had a false condition or nothing to strike, or had no time to.";
        }
        List<String> neverRan = coverage.missed(Kind.ACTION);
        List<String> inVain = coverage.only(Kind.CODE_GIVEN, Kind.CODE_RUN);
        if (neverRan.size() == coverage.of(Kind.ACTION).size()) {
            return "no action ever ran: " + String.join(", ", neverRan)
                    + ".\nEach had a false precondition, a failed assumption or an empty list to pick from, or had no time to run.";
        }
        if (coverage.of(Kind.ACTION).keySet().stream().allMatch(it -> neverRan.contains(it) || inVain.contains(it))) {
            return "no action ever found a copy to run on: " + String.join(", ", inVain)
                    + ".\nrunOn() was always false, or onAuthority() never found a writer. Check that the entity exists,"
                    + " that the node is up, and that the entity is within a client's interest.";
        }
        return null;
    }

    /** A refusal is an answer too, since a test may be about who is not allowed to call. */
    private static @Nullable String noCallWasAnswered(Coverage coverage) {
        long calls = coverage.total(Kind.CALLED);
        if (!hasSteps(coverage) || calls == 0 || coverage.total(Kind.RAN) + coverage.total(Kind.REFUSED) > 0) {
            return null;
        }
        return "no call was ever answered: " + count(calls, "call") + " of "
                + String.join(", ", coverage.of(Kind.CALLED).keySet())
                + ", and no handler ran.\nSo the test says nothing about them. Check that the entity still exists and"
                + " that no scripted fault cuts the caller off for good, or explore for longer or with fewer faults.";
    }

    private static @Nullable String noAnswerWasCompared(Coverage coverage) {
        List<String> histories = coverage.missed(Kind.ANSWERED);
        return histories.isEmpty()
                ? null
                : "these histories recorded no answer, so they could not have failed: " + String.join(", ", histories)
                        + ".\nRecord an operation that ends with answered(), such as a read. One that is only done,"
                        + " refused or unknown is compared with nothing.";
    }

    private static boolean hasSteps(Coverage coverage) {
        return !coverage.of(Kind.ACTION).isEmpty() || !coverage.of(Kind.FAULT).isEmpty();
    }

    private static String listed(String label, List<String> names) {
        return names.isEmpty() ? "" : "; " + label + ": " + String.join(", ", names);
    }

    private static String counts(String label, Map<String, Long> counts) {
        return counts.isEmpty()
                ? ""
                : counts.entrySet().stream()
                        .map(it -> it.getKey() + " " + Words.number(it.getValue()))
                        .collect(Collectors.joining("; ", String.format(Locale.ROOT, "\n  %-10s ", label), ""));
    }
}

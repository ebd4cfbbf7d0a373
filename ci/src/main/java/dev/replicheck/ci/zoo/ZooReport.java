package dev.replicheck.ci.zoo;

import static java.util.Objects.requireNonNull;

import dev.replicheck.specs.zoo.ZooBug;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.log.RunLog;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.search.Finding;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Behind {@code ci/zoo}: how quickly each bug is found, how short it gets, and whether its fix holds. */
public final class ZooReport {
    private static final String USAGE = "Usage: ci/zoo [--series N] [--cap N] [--fixed-seeds N] [ID...]";
    private static final String ROW = "%-4s %7s  %7s %9s  %7s %9s  %7s %9s  %9s %7s  %-14s %s%n";
    private static final int DEFAULT_SEEDS = 100;
    private static final int SHRUNK_SERIES = 3;
    private static final int WARM_UP_SEEDS = 40;
    private static final Path OUTPUT = Path.of("target", "zoo");

    private final Map<String, Integer> options =
            new HashMap<>(Map.of("--series", 20, "--cap", Hunt.CAP, "--fixed-seeds", 2_000));
    private final List<ZooBug> bugs = new ArrayList<>();

    private ZooReport(List<String> arguments) {
        for (Iterator<String> words = arguments.iterator(); words.hasNext(); ) {
            String word = words.next();
            if (options.containsKey(word)) {
                String number = words.hasNext() ? words.next() : "";
                if (!number.matches("[1-9]\\d{0,6}")) {
                    throw new IllegalArgumentException(word + " needs a whole number from 1.");
                }
                options.put(word, Integer.valueOf(number));
            } else {
                bugs.add(Bugs.withDeep().stream()
                        .filter(bug -> bug.id().equalsIgnoreCase(word))
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException(word + " is not an option or one of "
                                + Bugs.withDeep().stream().map(ZooBug::id).toList() + ".")));
            }
        }
        if (bugs.isEmpty()) {
            bugs.addAll(Bugs.withDeep());
        }
    }

    public static void main(String[] arguments) {
        RunLog.becomeProviderIfThereIsNone();
        ZooReport report;
        try {
            report = new ZooReport(List.of(arguments));
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + "\n" + USAGE);
            System.exit(2);
            return;
        }
        System.exit(report.print() ? 0 : 1);
    }

    private boolean print() {
        System.out.printf(Locale.ROOT, """
                Medians to the first failure over %d series, in seeds and CPU time. A series gives up after %,d seeds (>).
                "found" counts aimed series that failed within %d seeds, or within the cap for the rare bugs.
                For the deep bugs it counts guided series, and the other searches get only one.
                "shrunk" gives the most steps before and after, in the first three series, and "by hand" the fewest
                that we can write. A seed that breaks another check than that plan does is left out.

                """, option("--series"), option("--cap"), DEFAULT_SEEDS);
        System.out.printf(
                Locale.ROOT,
                ROW,
                "bug",
                "found",
                "aimed",
                "",
                "uniform",
                "",
                "guided",
                "",
                "shrunk",
                "by hand",
                "fixed twin",
                "mistake");
        int caught = 0;
        for (ZooBug bug : bugs) {
            caught += printRow(bug) ? 1 : 0;
        }
        System.out.println("caught " + caught + "/" + bugs.size());
        return caught == bugs.size();
    }

    /** Says whether the bug counts as caught: in 19 series of 20, with a short plan, by a spec that its fix passes. */
    private boolean printRow(ZooBug bug) {
        int series = option("--series");
        int cap = option("--cap");
        Hunts.warmUp(bug, WARM_UP_SEEDS);
        Optional<Finding> falseAlarm = Hunt.investigate(bug, true, 0, option("--fixed-seeds"), OUTPUT.resolve("fixed"));
        boolean deep = Bugs.isDeep(bug);
        Hunts aimed = Hunts.of(bug, Settings.Strategy.AIMED, deep ? 1 : series, cap);
        Hunts uniform = Hunts.of(bug, Settings.Strategy.UNIFORM, deep ? 1 : series, cap);
        Hunts guided = Hunts.of(bug, Settings.Strategy.GUIDED, series, cap);
        Outcome byHand = Bugs.runShortestPlan(bug, false);
        int shortest = byHand.steps().size();
        List<Finding> shrunk = IntStream.rangeClosed(1, Math.min(series, SHRUNK_SERIES))
                .mapToObj(it -> Hunt.investigate(bug, false, it, cap, OUTPUT))
                .flatMap(Optional::stream)
                .filter(finding -> finding.identity().equals(byHand.identity()))
                .toList();
        OptionalInt longest = shrunk.stream()
                .mapToInt(finding -> finding.plan().steps().size())
                .max();
        int longestBefore = shrunk.stream().mapToInt(Finding::firstLength).max().orElse(0);
        boolean rare = Bugs.isRare(bug);
        long found = deep ? guided.caughtWithin(cap) : aimed.caughtWithin(rare ? cap : DEFAULT_SEEDS);
        System.out.printf(
                Locale.ROOT,
                ROW,
                bug.id(),
                found + "/" + series,
                seeds(aimed.median()),
                time(aimed.median()),
                seeds(uniform.median()),
                time(uniform.median()),
                seeds(guided.median()),
                time(guided.median()),
                longest.isPresent() ? longestBefore + " to " + longest.getAsInt() : "-",
                shortest,
                falseAlarm.isEmpty() ? "passes " + option("--fixed-seeds") : "FAILS",
                bug.mistake());
        falseAlarm.ifPresent(it -> System.err.println("  " + it.identity() + ": see " + it.planFile()));
        boolean isShort = longest.isPresent() && longest.getAsInt() <= shortest + 1;
        return found * 20 >= series * 19L && isShort && falseAlarm.isEmpty();
    }

    private int option(String name) {
        return requireNonNull(options.get(name));
    }

    private static String seeds(Hunt hunt) {
        return (hunt.caught() ? "" : ">") + hunt.seeds();
    }

    private static String time(Hunt hunt) {
        return String.format(Locale.ROOT, "%s%,.0f ms", hunt.caught() ? "" : ">", hunt.seconds() * 1000);
    }
}

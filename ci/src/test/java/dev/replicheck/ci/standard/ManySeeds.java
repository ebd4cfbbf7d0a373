package dev.replicheck.ci.standard;

import dev.replicheck.testkit.internal.log.RunLog;
import dev.replicheck.testkit.internal.plan.Seeds;
import dev.replicheck.testkit.internal.report.TestId;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.search.Finding;
import dev.replicheck.testkit.internal.search.Search;
import dev.replicheck.testkit.internal.search.SearchListener;
import dev.replicheck.testkit.internal.search.SearchResult;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The program behind {@code ci/seeds}. It stands beside the tests so that a failure's replay command names them. */
public final class ManySeeds implements SearchListener {
    private static final int PROGRESS_EVERY = 500;

    private long seeds;
    private long failed;

    private ManySeeds() {}

    public static void main(String[] args) {
        // Before a game is defined, which starts SLF4J.
        RunLog.becomeProviderIfThereIsNone();
        List<String> words = Stream.of(Scenario.values()).map(Scenario::word).toList();
        if (args.length < 2 || !words.contains(args[0])) {
            refuse("Usage: ci/seeds " + String.join("|", words) + " SEEDS [SETTING=VALUE...]");
        }
        Scenario scenario = List.of(Scenario.values()).get(words.indexOf(args[0]));
        String method = scenario == Scenario.EVERY_FAULT ? "everyFault" : scenario.word();
        SearchResult result = Search.run(
                new TestId(StandardClusterTest.class, method), settings(args), new ManySeeds(), scenario::run);

        result.failedSeeds().forEach((identity, count) -> System.out.println(count + " failed with " + identity));
        System.out.println(scenario.word() + ": " + result.seeds() + " seeds in "
                + result.elapsed().toSeconds() + " s, " + (result.findings().isEmpty() ? "all passed" : "FAILED"));
        System.exit(result.findings().isEmpty() ? 0 : 1);
    }

    @Override
    public void seedRan(TestId test, long seed, String failure) {
        seeds++;
        if (failure != null) {
            failed++;
            System.out.println("seed " + Seeds.format(seed) + ": " + failure);
        }
        if (seeds % PROGRESS_EVERY == 0) {
            System.out.println(seeds + " seeds, " + failed + " failed");
        }
    }

    @Override
    public void found(TestId test, Finding finding) {
        System.out.println(finding.error().getMessage());
    }

    private static Settings settings(String[] args) {
        Map<String, String> values = new TreeMap<>(Map.of(
                "replicheck.seeds",
                args[1],
                "replicheck.keepGoing",
                "true",
                "replicheck.output",
                "ci/target/replicheck"));
        for (String setting : List.of(args).subList(2, args.length)) {
            String[] parts = setting.split("=", 2);
            if (parts.length < 2) {
                refuse("A setting reads like shard=1/2, not " + setting);
            }
            values.put(Settings.PREFIX + parts[0], parts[1]);
        }
        try {
            return Settings.of(values);
        } catch (IllegalArgumentException e) {
            refuse(e.getMessage());
            throw e;
        }
    }

    private static void refuse(String message) {
        System.err.println(message);
        System.exit(2);
    }
}

package dev.replicheck.ci.bench;

import dev.replicheck.testkit.internal.log.RunLog;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Runs the named benchmarks, or all. With {@code --list} first, prints their names and runs nothing. */
public final class Bench {
    private Bench() {}

    private static List<Benchmark> all() {
        List<Benchmark> all = new ArrayList<>(AgainstRelease.all());
        all.add(new Compression());
        all.add(new SchedulerVsHeap());
        all.add(new CheckerCost());
        all.add(new ScaleTenfold());
        all.add(new MemoryTenfold());
        all.add(new OfflineAccounts());
        all.addAll(ViewScaling.all());
        all.add(new TwoThreads());
        all.add(new LargeCluster());
        all.add(new LinkVsEmbedded());
        all.add(new Floods());
        all.add(new SharedFile());
        all.add(new ProgramsVsProcesses());
        all.add(new AimedVsUniform());
        all.add(new GuidedVsAimed());
        return all;
    }

    public static void main(String[] args) throws Exception {
        // Before a game is defined, which starts SLF4J.
        RunLog.becomeProviderIfThereIsNone();
        Map<String, Benchmark> known = new LinkedHashMap<>();
        all().forEach(benchmark -> known.put(benchmark.name(), benchmark));
        List<String> names = new ArrayList<>(List.of(args));
        boolean listOnly = names.remove("--list");
        for (String name : names) {
            if (!known.containsKey(name)) {
                System.err.println(
                        "No benchmark is named " + name + ". There are: " + String.join(", ", known.keySet()));
                System.exit(2);
            }
        }
        for (Benchmark benchmark : known.values()) {
            if (names.isEmpty() || names.contains(benchmark.name())) {
                String ratio = listOnly ? "" : String.format(Locale.ROOT, " %.2f", benchmark.ratio());
                System.out.println(benchmark.name() + ratio);
            }
        }
    }
}

package dev.replicheck.libraries;

import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.log.RunLog;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.Seeds;
import dev.replicheck.testkit.internal.run.Settings;
import java.util.HexFormat;
import java.util.List;

/**
 * For {@code ci/determinism}: prints the trace hash of each seed of some specs. It covers every byte sent and printed.
 * Takes the number of seeds, the order ({@code forwards}, {@code backwards} or {@code both}), and the specs.
 */
final class TraceHashes {
    private TraceHashes() {}

    public static void main(String[] args) throws ReflectiveOperationException {
        RunLog.becomeProviderIfThereIsNone();
        for (String name : List.of(args).subList(2, args.length)) {
            Spec spec = Spec.named(name);
            String[] lines = new String[Integer.parseInt(args[0])];
            for (int index = 0; index < lines.length && !args[1].equals("backwards"); index++) {
                lines[index] = run(spec, index);
            }
            for (int index = lines.length - 1; index >= 0 && !args[1].equals("forwards"); index--) {
                String again = run(spec, index);
                if (lines[index] != null && !lines[index].equals(again)) {
                    throw new AssertionError("Two runs in one JVM differ:\n" + lines[index] + "\n" + again);
                }
                lines[index] = again;
            }
            List.of(lines).forEach(System.out::println);
        }
    }

    private static String run(Spec spec, int index) {
        long seed = Seeds.of("determinism", "", index);
        Outcome outcome = new Trial(RunSpec.generating(Plan.of(seed)), Settings.DEFAULTS).run(sim -> {
            sim.hashPayloads();
            spec.run(sim);
        });
        String run = spec.id().shortName() + " " + Seeds.format(seed);
        if (outcome.failure() != null) {
            throw new AssertionError(
                    run + " failed: " + outcome.failure().message(),
                    outcome.failure().cause());
        }
        return run + " " + HexFormat.of().toHexDigits(outcome.hash());
    }
}

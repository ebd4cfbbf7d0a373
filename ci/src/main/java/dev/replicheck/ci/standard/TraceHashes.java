package dev.replicheck.ci.standard;

import dev.replicheck.testkit.internal.log.RunLog;
import dev.replicheck.testkit.internal.plan.Seeds;
import dev.replicheck.testkit.internal.run.Settings;
import java.util.HexFormat;

/** Prints the trace hash of each of a number of seeds, taking the scenarios in turn, for {@code ci/determinism}. */
public final class TraceHashes {
    private TraceHashes() {}

    public static void main(String[] args) {
        // Before a game is defined, which starts SLF4J.
        RunLog.becomeProviderIfThereIsNone();
        Scenario[] scenarios = Scenario.values();
        for (int index = 0; index < Integer.parseInt(args[0]); index++) {
            Scenario scenario = scenarios[index % scenarios.length];
            long seed = Seeds.of("determinism", "", index);
            long hash = Trials.pass(seed, Settings.DEFAULTS, scenario::run);
            System.out.println(scenario.word() + " " + Seeds.format(seed) + " "
                    + HexFormat.of().toHexDigits(hash));
        }
    }
}

package dev.replicheck.testkit.internal.search;

import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.PlanFile;
import dev.replicheck.testkit.internal.plan.PlanMismatch;
import dev.replicheck.testkit.internal.plan.Seeds;
import dev.replicheck.testkit.internal.report.TestFiles;
import dev.replicheck.testkit.internal.report.TestId;
import dev.replicheck.testkit.internal.run.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A plan from a file that runs before a test's seeds, or in place of them. */
record SavedPlan(Path file, Plan plan, Role role) {
    enum Role {
        /** Named by {@code replicheck.replay}. */
        REQUESTED,
        /** Among the test's resources. */
        KEPT,
        /** Left by the last run on this machine. It is a shortcut, so it is forgotten if it has gone stale. */
        LAST_FAILURE
    }

    static List<SavedPlan> of(TestId test, Settings settings, TestFiles files) {
        Optional<Path> requested = settings.find(Settings.REPLAY);
        if (requested.isPresent()) {
            return List.of(read(test, requested.get(), Role.REQUESTED));
        }
        if (settings.has(Settings.SEED) || settings.onLoopback() || settings.strategy() == Settings.Strategy.CALM) {
            return List.of();
        }
        List<SavedPlan> plans = new ArrayList<>();
        if (Files.exists(files.lastFailure())
                && !settings.find(Settings.KEEP_GOING).orElse(false)) {
            try {
                plans.add(read(test, files.lastFailure(), Role.LAST_FAILURE));
            } catch (PlanMismatch stale) {
                forget(files.lastFailure());
            }
        }
        KeptPlans.of(test).forEach(file -> plans.add(read(test, file, Role.KEPT)));
        return plans;
    }

    /** A kept plan is expected to pass, and so is not recorded. */
    Attempt attempt() {
        RunSpec spec = RunSpec.replaying(plan);
        return new Attempt(label(), role == Role.KEPT ? spec : spec.recorded());
    }

    String label() {
        return switch (role) {
            case REQUESTED -> "Replay of " + file.getFileName();
            case KEPT -> "Saved plan " + file.getFileName();
            case LAST_FAILURE -> "The last run's failure (seed " + Seeds.format(plan.seed()) + ")";
        };
    }

    static void forget(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot delete " + file, e);
        }
    }

    private static SavedPlan read(TestId test, Path file, Role role) {
        PlanFile read = PlanFile.read(file);
        if (!test.runsPlanOf(read.test())) {
            throw new PlanMismatch("Cannot replay " + file.toAbsolutePath() + " in " + test.name() + ": it belongs to "
                    + read.test() + ". If the test was renamed, change \"test\" in the file.");
        }
        return new SavedPlan(file, read.plan(), role);
    }
}

package dev.replicheck.testkit.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.PlanMismatch;
import dev.replicheck.testkit.internal.plan.PlannedStep;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fires a plan's steps. One whose moment never comes, or whose target is gone, is dropped. */
final class Replayer implements Exploration.Director {
    private final Exploration exploration;
    private final List<PlannedStep> steps;
    private final @Nullable StepDraws sweepDraws;
    private final Triggers triggers;

    Replayer(Exploration exploration, Plan plan, @Nullable StepDraws sweepDraws) {
        this.exploration = exploration;
        this.sweepDraws = sweepDraws;
        triggers = new Triggers(exploration);
        steps = plan.steps().stream()
                .filter(step -> step.exploration() == exploration.index())
                .toList();
    }

    @Override
    public void begin() {
        for (PlannedStep step : steps) {
            if (!exploration.sources().containsKey(step.name())) {
                PlanMismatch mismatch =
                        new PlanMismatch("it has a step \"" + step.name() + "\", but the test's actions and faults are "
                                + exploration.sources().keySet());
                exploration.run().world().fail(mismatch);
                throw mismatch;
            }
            triggers.when(step.trigger(), aim -> fire(step, aim));
        }
    }

    @Override
    public void reached(Occurrence occurrence) {
        triggers.reached(occurrence);
    }

    private void fire(PlannedStep step, @Nullable Occurrence aim) {
        StepSource source = requireNonNull(exploration.sources().get(step.name()));
        exploration.fireAndAnnounce(source, sweepDraws, step, aim);
    }
}

package dev.replicheck.testkit.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.PlanMismatch;
import dev.replicheck.testkit.internal.plan.PlannedStep;
import dev.replicheck.testkit.internal.plan.Trigger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fires a plan's steps. One whose moment never comes, or whose target is gone, is dropped. */
final class Replayer implements Exploration.Director {
    private static final class Waiting {
        final PlannedStep step;
        final Trigger.Moment moment;
        int seen;

        Waiting(PlannedStep step, Trigger.Moment moment) {
            this.step = step;
            this.moment = moment;
        }
    }

    private final Exploration exploration;
    private final List<PlannedStep> steps;
    private final @Nullable StepDraws sweepDraws;
    private final Map<List<String>, List<Waiting>> waiting = new HashMap<>();

    Replayer(Exploration exploration, Plan plan, @Nullable StepDraws sweepDraws) {
        this.exploration = exploration;
        this.sweepDraws = sweepDraws;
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
            Trigger.Moment moment = step.trigger().moment();
            if (moment == null) {
                exploration.at(step.trigger().after(), () -> fire(step, null));
            } else {
                waiting.computeIfAbsent(List.of(moment.kind(), moment.subject()), it -> new ArrayList<>())
                        .add(new Waiting(step, moment));
            }
        }
    }

    @Override
    public void reached(Occurrence occurrence) {
        for (Waiting it : waiting.getOrDefault(List.of(occurrence.kind(), occurrence.subject()), List.of())) {
            if (occurrence.time() >= it.step.trigger().after() && ++it.seen == it.moment.occurrence()) {
                exploration.at(occurrence.time() + it.moment.offset(), () -> fire(it.step, occurrence));
            }
        }
    }

    private void fire(PlannedStep step, @Nullable Occurrence aim) {
        StepSource source = requireNonNull(exploration.sources().get(step.name()));
        exploration.fireAndAnnounce(source, sweepDraws, step, aim);
    }
}

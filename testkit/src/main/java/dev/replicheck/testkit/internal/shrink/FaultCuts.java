package dev.replicheck.testkit.internal.shrink;

import dev.replicheck.testkit.internal.explore.FiredStep;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.plan.Argument;
import dev.replicheck.testkit.internal.plan.Pick;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.PlannedStep;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.plan.Trigger;
import java.util.ArrayList;
import java.util.List;

/**
 * Passes for a short plan in which each step is needed, but only because the seed took a long way round: several faults
 * lined up by luck what one could do alone, if it struck the right target at the right moment.
 */
final class FaultCuts {
    private static final int FEWEST_STEPS = 4;
    private static final int MOST_STEPS = 12;
    private static final int MOST_TRIES = 200;

    /** How long an action is watched for what it sets off. */
    private static final long AFTERMATH = 500 * Times.MILLISECOND;

    private FaultCuts() {}

    /** Keeps the actions and one fault of several, and has that strike each of its targets. */
    static void oneFault(Cutter cutter) {
        Outcome failed = cutter.best();
        List<FiredStep> faults =
                failed.steps().stream().filter(FiredStep::isFault).toList();
        if (faults.size() < 2
                || faults.size() == failed.steps().size()
                || failed.steps().size() > MOST_STEPS) {
            return;
        }
        for (FiredStep fault : faults) {
            for (PlannedStep variant : variants(cutter, fault.step())) {
                if (cutter.keeps(best -> best.plan()
                        .withSteps(failed.steps().stream()
                                .filter(it -> !it.isFault() || it.equals(fault))
                                .map(it -> (it.isFault() ? variant : it.step()).withTrigger(it.timed()))
                                .toList()))) {
                    return;
                }
            }
        }
    }

    /** Runs each action alone, sees which moments it sets off, and aims each fault at each of them. */
    static void oneActionAndOneFault(Cutter cutter) {
        Outcome failed = cutter.best();
        int size = failed.steps().size();
        if (size < FEWEST_STEPS || size > MOST_STEPS || failed.explorations().size() != 1) {
            return;
        }
        List<PlannedStep> faults = variantsOf(cutter, true);
        Plan empty = (cutter.mayEndEarly() ? failed.plan().withEnd(0, AFTERMATH) : failed.plan()).withSteps(List.of());
        List<Trigger.Moment> background = moments(cutter, empty);
        List<List<Plan>> byAction = new ArrayList<>();
        for (PlannedStep action : faults.isEmpty() ? List.<PlannedStep>of() : variantsOf(cutter, false)) {
            byAction.add(moments(cutter, empty.withSteps(List.of(action))).stream()
                    .filter(moment -> !background.contains(moment))
                    .flatMap(moment -> faults.stream().map(fault -> fault.withTrigger(new Trigger(0, moment))))
                    .map(fault -> empty.withSteps(List.of(action, fault)))
                    .toList());
        }
        int tries = 0;
        // The actions take turns, since what comes first in an aftermath is the most likely to matter.
        for (int index = 0; index < MOST_TRIES; index++) {
            for (List<Plan> plans : byAction) {
                if (index < plans.size()
                        && tries++ < MOST_TRIES
                        && cutter.best().steps().size() == size) {
                    Plan plan = plans.get(index);
                    cutter.keeps(best -> plan);
                }
            }
        }
    }

    private static List<Trigger.Moment> moments(Cutter cutter, Plan plan) {
        cutter.keeps(best -> best.steps().size() > plan.steps().size() ? plan : null);
        return cutter.lastExplorations().stream()
                .flatMap(it -> it.moments().stream())
                .toList();
    }

    /** The plan's faults or its actions, each at the start and on each of its targets. */
    private static List<PlannedStep> variantsOf(Cutter cutter, boolean faults) {
        return cutter.best().steps().stream()
                .filter(it -> it.isFault() == faults)
                .flatMap(it -> variants(cutter, it.step().withTrigger(Trigger.at(0))).stream())
                .distinct()
                .toList();
    }

    /** The step, and the step with each of its picks changed. */
    private static List<PlannedStep> variants(Cutter cutter, PlannedStep step) {
        List<PlannedStep> variants = new ArrayList<>(List.of(step));
        for (int index = 0; index < step.arguments().size(); index++) {
            Argument argument = step.arguments().get(index);
            for (Argument other : argument.origin() instanceof Pick ? cutter.others(argument) : List.<Argument>of()) {
                variants.add(step.withArgument(index, other));
            }
        }
        return variants;
    }
}

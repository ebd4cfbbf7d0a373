package dev.replicheck.testkit.internal.shrink;

import dev.replicheck.testkit.internal.explore.FiredStep;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.plan.Argument;
import dev.replicheck.testkit.internal.plan.ListDraw;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.PlannedStep;
import dev.replicheck.testkit.internal.plan.RangeDraw;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.plan.Trigger;
import dev.replicheck.testkit.internal.run.Coverage;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Passes for a short plan in which each step is needed, but only because the seed took a long way round: several faults
 * lined up by luck what one could do alone, if it struck the right target at the right moment.
 */
final class FaultCuts {
    private static final int FEWEST_STEPS = 4;
    private static final int MOST_STEPS = 12;
    private static final int MOST_TRIES = 200;

    private static final int MOST_CALM_TRIES = 30;
    private static final List<String> CRASHES = List.of("crash worker", "crash");

    /** How long an action is watched for what it sets off. */
    private static final long AFTERMATH = 500 * Times.MILLISECOND;

    private static final long PREPARATION = 100 * Times.MILLISECOND;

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

    /**
     * Runs each action alone, sees which moments it sets off, and aims a fault at each of them: first a crash, if the test
     * has crashes, since that loses at once what other faults lose only together, and then the plan's own faults, as they are and at their longest.
     * Failing that, it lets one other step of the plan set the scene for the action and the crash.
     */
    static void oneActionAndOneFault(Cutter cutter) {
        Outcome failed = cutter.best();
        int size = failed.steps().size();
        List<PlannedStep> actions = size > MOST_STEPS ? List.of() : variantsOf(cutter, false);
        List<PlannedStep> faults = size > MOST_STEPS ? List.of() : variantsOf(cutter, true);
        if (size < FEWEST_STEPS
                || actions.isEmpty()
                || faults.isEmpty()
                || failed.explorations().size() != 1) {
            return;
        }
        Plan brief = cutter.mayEndEarly() ? failed.plan().withEnd(0, AFTERMATH) : failed.plan();
        List<Trigger.Moment> background = moments(runs(cutter, brief, List.of()));
        List<PlannedStep> crashes = crashes(cutter, brief);
        List<PlannedStep> longFaults =
                faults.stream().map(FaultCuts::atItsLongest).distinct().toList();
        List<List<Plan>> alone = new ArrayList<>();
        List<List<Plan>> prepared = new ArrayList<>();
        for (PlannedStep action : actions) {
            List<Trigger.Moment> aims = setOff(cutter, brief, action, background);
            alone.add(Stream.of(crashes, faults, longFaults)
                    .flatMap(kind -> aimed(brief, List.of(action), aims, kind))
                    .toList());
            for (PlannedStep first : failed.plan().steps().subList(0, size - 1)) {
                List<PlannedStep> both =
                        List.of(first.withTrigger(Trigger.at(0)), action.withTrigger(Trigger.at(PREPARATION)));
                prepared.add(aimed(brief, both, aims, crashes).toList());
            }
        }
        for (Plan plan : Stream.concat(inTurn(alone), inTurn(prepared)).toList()) {
            cutter.keeps(best -> best.steps().size() == size ? plan : null);
        }
    }

    /** Noise may have bunched the actions into a fault's window. So it runs each fault calmly, and aims them all at it. */
    static void actionsAtOneFault(Cutter cutter) {
        Outcome failed = cutter.best();
        int size = failed.steps().size();
        if (failed.noise().isEmpty()
                || size < FEWEST_STEPS
                || size > MOST_STEPS
                || failed.explorations().size() != 1) {
            return;
        }
        Plan calm = failed.plan().calm();
        Plan brief = cutter.mayEndEarly() ? calm.withEnd(0, AFTERMATH) : calm;
        List<Trigger.Moment> background = moments(runs(cutter, brief, List.of()));
        List<List<Plan>> plans = new ArrayList<>();
        for (FiredStep fault :
                failed.steps().stream().filter(FiredStep::isFault).toList()) {
            PlannedStep first = fault.step().withTrigger(Trigger.at(0));
            plans.add(setOff(cutter, brief, first, background).stream()
                    .map(aim -> failed.steps().stream()
                            .filter(it -> !it.isFault())
                            .map(action -> action.step().withTrigger(new Trigger(0, aim))))
                    .map(actions -> brief.withSteps(
                            Stream.concat(Stream.of(first), actions).toList()))
                    .toList());
        }
        for (Plan plan : inTurn(plans).limit(MOST_CALM_TRIES).toList()) {
            cutter.keeps(best -> best.noise().isEmpty() ? null : plan);
        }
    }

    /** The steps, and then each fault at each moment that comes after the last of them. */
    private static Stream<Plan> aimed(
            Plan plan, List<PlannedStep> steps, List<Trigger.Moment> aims, List<PlannedStep> faults) {
        long from = steps.get(steps.size() - 1).trigger().after();
        return aims.stream()
                .flatMap(aim -> faults.stream().map(fault -> fault.withTrigger(new Trigger(from, aim))))
                .map(fault -> plan.withSteps(
                        Stream.concat(steps.stream(), Stream.of(fault)).toList()));
    }

    /** The lists take turns, since what comes first in each is the most likely to work. */
    private static Stream<Plan> inTurn(List<List<Plan>> lists) {
        return IntStream.range(0, MOST_TRIES)
                .boxed()
                .flatMap(index -> lists.stream().filter(it -> index < it.size()).map(it -> it.get(index)))
                .distinct()
                .limit(MOST_TRIES);
    }

    /** A first run draws a crash's arguments, and the replay of that step finds its other targets. */
    private static List<PlannedStep> crashes(Cutter cutter, Plan brief) {
        PlannedStep crash = CRASHES.stream()
                .filter(name -> cutter.best().coverage().has(Coverage.Kind.FAULT, name))
                .findFirst()
                .map(name -> new PlannedStep(0, Trigger.at(0), name, List.of()).loosened())
                .orElse(null);
        for (int run = 0; run < 2 && crash != null; run++) {
            crash = runs(cutter, brief, List.of(crash)).onlyStep();
        }
        return crash == null ? List.of() : variants(cutter, crash);
    }

    private static Cutter.Heard runs(Cutter cutter, Plan plan, List<PlannedStep> steps) {
        cutter.keeps(best -> best.steps().size() > steps.size() ? plan.withSteps(steps) : null);
        return cutter.last();
    }

    /** The moments that come when a step runs alone, and not without it. */
    private static List<Trigger.Moment> setOff(
            Cutter cutter, Plan plan, PlannedStep step, List<Trigger.Moment> background) {
        List<Trigger.Moment> moments = new ArrayList<>(moments(runs(cutter, plan, List.of(step))));
        moments.removeAll(background);
        return moments;
    }

    private static List<Trigger.Moment> moments(Cutter.Heard heard) {
        return heard.explorations().stream()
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

    private static PlannedStep atItsLongest(PlannedStep step) {
        PlannedStep longest = step;
        for (int index = 0; index < step.arguments().size(); index++) {
            if (step.arguments().get(index).origin() instanceof RangeDraw span && span.isSpan()) {
                longest = longest.withArgument(index, span.others().get(0));
            }
        }
        return longest;
    }

    /** The step, and the step with each of its picks changed. */
    private static List<PlannedStep> variants(Cutter cutter, PlannedStep step) {
        List<PlannedStep> variants = new ArrayList<>(List.of(step));
        for (int index = 0; index < step.arguments().size(); index++) {
            Argument argument = step.arguments().get(index);
            for (Argument other :
                    argument.origin() instanceof ListDraw ? cutter.others(argument) : List.<Argument>of()) {
                variants.add(step.withArgument(index, other));
            }
        }
        return variants;
    }
}

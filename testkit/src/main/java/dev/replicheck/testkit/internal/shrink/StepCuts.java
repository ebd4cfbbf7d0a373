package dev.replicheck.testkit.internal.shrink;

import dev.replicheck.testkit.internal.explore.FiredStep;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.plan.Argument;
import dev.replicheck.testkit.internal.plan.ListDraw;
import dev.replicheck.testkit.internal.plan.PlannedStep;
import dev.replicheck.testkit.internal.plan.Trigger;
import dev.replicheck.testkit.internal.plan.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Passes that remove steps. */
final class StepCuts {
    /** In a longer plan, the cuts of which there are many for each step would use up the budget. */
    private static final int SHORT_PLAN = 12;

    private static final int TINY_PLAN = 3;
    private static final int LONG_PLAN = 400;
    private static final int LONGEST_BLOCK = 5;

    private StepCuts() {}

    /** The run's steps, each under one of its triggers. */
    static List<PlannedStep> under(Function<FiredStep, Trigger> trigger, Outcome failed) {
        return failed.steps().stream()
                .map(fired -> fired.step().withTrigger(trigger.apply(fired)))
                .toList();
    }

    /** Removes all steps of an action or a fault at once, which clears a long plan of most that disturbs its timing. */
    static void kinds(Cutter cutter) {
        if (size(cutter) > 2 * SHORT_PLAN) {
            Cutter.thin(
                    names(cutter.best()).size(),
                    (from, to) -> cutter.keeps(best -> {
                        List<String> kept = Cutter.without(names(best), from, to);
                        return kept.isEmpty() || kept.size() == names(best).size()
                                ? null
                                : best.plan()
                                        .withSteps(under(FiredStep::nearby, best).stream()
                                                .filter(step -> kept.contains(step.name()))
                                                .toList());
                    }));
        }
    }

    static void steps(Cutter cutter) {
        Cutter.thin(size(cutter), (from, to) -> removes(cutter, FiredStep::nearby, from, to));
    }

    /** Removes a step that only made a moment come, or only decided when or which in number it was. */
    static void otherTriggers(Cutter cutter) {
        if (size(cutter) <= LONG_PLAN && cutter.best().steps().stream().anyMatch(StepCuts::isAimed)) {
            Cutter.thin(size(cutter), (from, to) -> removes(cutter, FiredStep::timed, from, to));
            Cutter.thin(size(cutter), (from, to) -> removes(cutter, FiredStep::counted, from, to));
        }
    }

    /**
     * Removes detours: steps in a row that lead back to the state that they began in, and so can go only together. Those
     * tried are the short ones, those that start the plan, and those that end where their first step comes again.
     */
    static void blocks(Cutter cutter) {
        for (int from = size(cutter) > LONG_PLAN ? -1 : size(cutter) - 2; from >= 0; from--) {
            boolean cameAgain = false;
            for (int to = from + 2; to < size(cutter); to++) {
                boolean again = !cameAgain && areAlike(step(cutter, from), step(cutter, to));
                cameAgain |= again;
                if ((from == 0 || again || to - from <= LONGEST_BLOCK)
                        && removes(cutter, FiredStep::nearby, from, to)) {
                    to = from;
                    cameAgain = false;
                }
            }
        }
    }

    /** Removes two steps that undo each other, such as a handover there and back. */
    static void pairs(Cutter cutter) {
        for (int late = size(cutter) > LONG_PLAN ? 0 : size(cutter) - 1; late > 0; late--) {
            // In a longer plan, only the nearest few that have something in common with it.
            int tries = size(cutter) <= SHORT_PLAN ? late : 2;
            for (int early = late - 1; early >= 0 && tries > 0 && late < size(cutter); early--) {
                int first = early;
                int second = late;
                if (size(cutter) <= SHORT_PLAN || areRelated(step(cutter, early), step(cutter, late))) {
                    boolean gone = cutter.keeps(best -> best.plan()
                            .withSteps(Cutter.without(
                                    Cutter.without(under(FiredStep::nearby, best), second, second + 1),
                                    first,
                                    first + 1)));
                    tries = gone ? 0 : tries - 1;
                }
            }
        }
    }

    /**
     * Removes a step and makes up for it in the others: it may only have put them in the right place or at the right
     * time, or have done part of what one of them can do alone.
     */
    static void withAmends(Cutter cutter) {
        Outcome failed = cutter.best();
        int size = failed.steps().size();
        for (int index = size > SHORT_PLAN ? -1 : size - 1; index >= 0; index--) {
            FiredStep gone = failed.steps().get(index);
            List<PlannedStep> rest = Cutter.without(under(FiredStep::nearby, failed), index, index + 1);
            // Of two steps, an action is nearly always needed for what it does.
            boolean mayOnlyPrepare = index < size - 1 && (size > 2 || gone.isFault());
            if (merges(cutter, gone.step(), rest)
                    || (mayOnlyPrepare
                            && amended(failed, index, rest).stream()
                                    .anyMatch(steps ->
                                            cutter.keeps(best -> best.plan().withSteps(steps))))) {
                cutter.continueWith(StepCuts::withAmends);
                return;
            }
        }
    }

    private static List<List<PlannedStep>> amended(Outcome failed, int index, List<PlannedStep> rest) {
        List<List<PlannedStep>> plans =
                new ArrayList<>(retargeted(failed, index, rest).toList());
        plans.addAll(TimeCuts.withoutCause(failed, index).toList());
        if (failed.steps().size() > TINY_PLAN) {
            // Of two like steps in a row, one may do alone, but at the other's target and at another moment.
            boolean hasTwin =
                    step(failed, index).name().equals(step(failed, index + 1).name());
            for (List<PlannedStep> steps : TimeCuts.reaimed(failed, index)) {
                plans.add(steps);
                plans.addAll(hasTwin ? retargeted(failed, index, steps).toList() : List.of());
            }
        }
        return plans;
    }

    /** Has another step of the same name take a greater amount. */
    private static boolean merges(Cutter cutter, PlannedStep gone, List<PlannedStep> rest) {
        int heir = rest.stream().map(PlannedStep::name).toList().indexOf(gone.name());
        List<Argument> arguments = heir < 0 ? List.of() : rest.get(heir).arguments();
        for (int index = 0; index < arguments.size(); index++) {
            Argument amount = arguments.get(index);
            for (Argument greater : amount.origin() instanceof ListDraw ? List.<Argument>of() : cutter.others(amount)) {
                List<PlannedStep> steps = new ArrayList<>(rest);
                steps.set(heir, rest.get(heir).withArgument(index, greater).loosened());
                if (!greater.equals(amount) && cutter.keeps(best -> best.plan().withSteps(steps))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The steps after one that is gone, with two targets swapped: what it moved to one worker is still on the other. */
    private static Stream<List<PlannedStep>> retargeted(Outcome failed, int index, List<PlannedStep> rest) {
        List<Value> moved = picks(Stream.of(failed.steps().get(index).step()))
                .map(Argument::value)
                .toList();
        return picks(rest.stream().skip(index))
                .flatMap(picked -> rivals(failed, picked)
                        .filter(other -> !other.equals(picked.value())
                                && (moved.isEmpty() || moved.contains(other) || moved.contains(picked.value())))
                        .map(other -> List.of(picked.value(), other)))
                .distinct()
                .map(pair -> IntStream.range(0, rest.size())
                        .mapToObj(it -> it < index
                                ? rest.get(it)
                                : ArgumentCuts.swapped(rest.get(it), pair.get(0), pair.get(1)))
                        .toList());
    }

    /** What could have been picked in its place, here or where the same action picks at another time. */
    private static Stream<Value> rivals(Outcome failed, Argument picked) {
        List<PlannedStep> steps = failed.plan().steps();
        return steps.stream()
                .filter(step -> step.arguments().contains(picked))
                .flatMap(step -> steps.stream()
                        .filter(like -> like.name().equals(step.name()))
                        .flatMap(like -> like.arguments().stream()
                                .skip(step.arguments().indexOf(picked))
                                .limit(1)))
                .filter(it -> it.origin() instanceof ListDraw)
                .flatMap(it -> it.origin().others().stream())
                .map(Argument::value);
    }

    private static Stream<Argument> picks(Stream<PlannedStep> steps) {
        return steps.flatMap(step -> step.arguments().stream()).filter(it -> it.origin() instanceof ListDraw);
    }

    private static boolean removes(Cutter cutter, Function<FiredStep, Trigger> trigger, int from, int to) {
        return cutter.keeps(best -> from >= best.steps().size()
                ? null
                : best.plan().withSteps(Cutter.without(under(trigger, best), from, to)));
    }

    static boolean isAimed(FiredStep fired) {
        return fired.step().trigger().moment() != null;
    }

    private static boolean areAlike(PlannedStep one, PlannedStep other) {
        return one.name().equals(other.name()) && one.arguments().equals(other.arguments());
    }

    private static boolean areRelated(PlannedStep one, PlannedStep other) {
        return one.arguments().isEmpty()
                ? other.arguments().isEmpty()
                : !other.arguments().isEmpty()
                        && one.arguments().get(0).equals(other.arguments().get(0));
    }

    private static List<String> names(Outcome failed) {
        return failed.steps().stream()
                .map(it -> it.step().name())
                .distinct()
                .sorted()
                .toList();
    }

    private static PlannedStep step(Cutter cutter, int index) {
        return step(cutter.best(), index);
    }

    private static PlannedStep step(Outcome failed, int index) {
        return failed.steps().get(index).step();
    }

    private static int size(Cutter cutter) {
        return cutter.best().steps().size();
    }
}

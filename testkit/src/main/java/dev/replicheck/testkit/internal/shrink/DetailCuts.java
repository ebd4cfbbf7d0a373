package dev.replicheck.testkit.internal.shrink;

import static java.util.Objects.requireNonNull;

import dev.replicheck.testkit.internal.explore.FiredStep;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.PlannedStep;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.plan.Trigger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cuts that keep every step and make the plan plainer. Each lowers something that none raises, so shrinking ends. */
final class DetailCuts {
    /** A whole number of ticks at the usual rates, so a shift by it keeps a step's place in its tick. */
    private static final long BEAT = 100 * Times.MILLISECOND;

    private DetailCuts() {}

    /** The same run, in the triggers that read best and that best survive a change to the code. */
    static Stream<Plan> plainTriggers(Outcome failed) {
        return Stream.of(failed.plan().withSteps(StepCuts.steps(failed, FiredStep::counted)))
                .filter(plan -> !plan.equals(failed.plan()));
    }

    static Stream<Plan> shape(Outcome failed) {
        return failed.shape().entrySet().stream().flatMap(choice -> {
            long min = requireNonNull(failed.minimums().get(choice.getKey()));
            long value = choice.getValue();
            return LongStream.of(min, min + 1, (min + value) / 2, value - 1)
                    .filter(smaller -> min <= smaller && smaller < value)
                    .distinct()
                    .mapToObj(smaller -> failed.plan().withChoice(choice.getKey(), (int) smaller));
        });
    }

    static Stream<Plan> arguments(Outcome failed) {
        return eachStep(failed, fired -> {
            PlannedStep step = fired.step();
            return IntStream.range(0, step.arguments().size())
                    .boxed()
                    .flatMap(index -> step.arguments().get(index).simpler().stream()
                            .map(simpler -> step.withArgument(index, simpler)));
        });
    }

    /** Moves an aimed step to just after the timed one before it. If that fails too, its moment was of no account. */
    static Stream<Plan> idleAims(Outcome failed) {
        return eachStep(failed, fired -> {
            FiredStep before = before(failed, fired);
            Trigger earliest = before == null ? Trigger.at(0) : before.step().trigger();
            return fired.step().trigger().moment() == null || earliest.moment() != null
                    ? Stream.of()
                    : Stream.of(fired.step().withTrigger(earliest));
        });
    }

    /**
     * Drops a moment's offset, turns a late occurrence into the first or into a plain time, and ties a timed step to
     * an early moment that it follows at once.
     */
    static Stream<Plan> moments(Outcome failed) {
        return eachStep(failed, fired -> {
            Trigger.Moment moment = fired.counted().moment();
            List<Trigger> plainer = new ArrayList<>();
            FiredStep before = before(failed, fired);
            if (moment == null
                    && fired.timed().after()
                            > (before == null ? 0 : before.timed().after())) {
                plainer.addAll(coincidences(fired, failed.steps().size()));
            }
            if (moment != null && moment.offset() > 0) {
                plainer.add(new Trigger(0, moment.withOffset(0)));
            }
            if (moment != null && moment.occurrence() > 1) {
                plainer.add(new Trigger(0, new Trigger.Moment(moment.kind(), moment.subject(), 1, moment.offset())));
                if (moment.occurrence() > failed.steps().size()) {
                    plainer.add(fired.timed());
                }
            }
            return plainer.stream().map(fired.step()::withTrigger);
        });
    }

    /** Closes the gap before a timed step, and moves the timed steps after it by as much. */
    static Stream<Plan> times(Outcome failed) {
        List<PlannedStep> steps = StepCuts.steps(failed, FiredStep::counted);
        return IntStream.range(0, steps.size())
                .filter(index -> steps.get(index).trigger().moment() == null)
                .boxed()
                .flatMap(index -> {
                    PlannedStep step = steps.get(index);
                    boolean first = index == 0 || steps.get(index - 1).exploration() != step.exploration();
                    long gap = first
                            ? step.trigger().after()
                            : failed.steps().get(index).time()
                                    - failed.steps().get(index - 1).time();
                    return LongStream.of(
                                    0,
                                    Times.MILLISECOND,
                                    20 * Times.MILLISECOND,
                                    gap % BEAT,
                                    BEAT,
                                    gap % BEAT + gap / 2 / BEAT * BEAT,
                                    gap % BEAT + gap * 3 / 4 / BEAT * BEAT,
                                    gap / Times.MILLISECOND * Times.MILLISECOND)
                            .filter(shorter -> shorter < gap)
                            .distinct()
                            .mapToObj(shorter -> failed.plan().withSteps(pulledForward(steps, index, gap - shorter)));
                });
    }

    private static List<Trigger> coincidences(FiredStep fired, int latestOccurrence) {
        return fired.anchors().stream()
                .filter(anchor -> anchor.offset() <= Times.MICROSECOND && anchor.occurrence() <= latestOccurrence)
                .map(anchor -> new Trigger(0, anchor.withOffset(0)))
                .toList();
    }

    /** The step before this one in its exploration. */
    private static @Nullable FiredStep before(Outcome failed, FiredStep fired) {
        int index = failed.steps().indexOf(fired);
        FiredStep before = index == 0 ? null : failed.steps().get(index - 1);
        return before != null && before.step().exploration() == fired.step().exploration() ? before : null;
    }

    private static List<PlannedStep> pulledForward(List<PlannedStep> steps, int from, long nanos) {
        List<PlannedStep> pulled = new ArrayList<>(steps);
        for (int i = from;
                i < steps.size()
                        && steps.get(i).exploration() == steps.get(from).exploration();
                i++) {
            Trigger trigger = steps.get(i).trigger();
            if (trigger.moment() == null) {
                pulled.set(i, steps.get(i).withTrigger(Trigger.at(Math.max(0, trigger.after() - nanos))));
            }
        }
        return pulled;
    }

    private static Stream<Plan> eachStep(Outcome failed, Function<FiredStep, Stream<PlannedStep>> variants) {
        Plan plan = failed.plan();
        return IntStream.range(0, plan.steps().size())
                .boxed()
                .flatMap(index -> variants.apply(failed.steps().get(index)).map(variant -> {
                    List<PlannedStep> changed = new ArrayList<>(plan.steps());
                    changed.set(index, variant);
                    return plan.withSteps(changed);
                }));
    }
}

package dev.replicheck.testkit.internal.shrink;

import dev.replicheck.testkit.internal.explore.FiredStep;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.plan.ListDraw;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.PlannedStep;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.plan.Trigger;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Passes that end explorations early, close the gaps between steps, and make triggers plain. */
final class TimeCuts {
    /** A whole number of ticks at the usual rates, so a shift by it keeps a step's place in its tick. */
    private static final long BEAT = 100 * Times.MILLISECOND;

    private static final List<Long> ROUND_GAPS =
            List.of(0L, Times.MILLISECOND, 20 * Times.MILLISECOND, BEAT, Times.SECOND);
    private static final int MANY_STEPS = 32;

    /** One of so many equal parts of a plan. */
    private record Stretch(int index, int parts) {}

    private static final List<Stretch> STRETCHES = List.of(
            new Stretch(0, 16),
            new Stretch(0, 4),
            new Stretch(1, 4),
            new Stretch(2, 4),
            new Stretch(3, 4),
            new Stretch(0, 2),
            new Stretch(1, 2));

    private TimeCuts() {}

    /**
     * Keeps one stretch of a long plan, again and again. The steps of a bug mostly lie close together, and a stretch that
     * is moved to the start is far cheaper to run than the whole.
     */
    static void oneStretch(Cutter cutter) {
        if (cutter.best().steps().size() >= MANY_STEPS
                && STRETCHES.stream().anyMatch(stretch -> cutter.keeps(best -> only(stretch, best, cutter)))) {
            cutter.continueWith(TimeCuts::oneStretch);
        }
    }

    private static Plan only(Stretch stretch, Outcome failed, Cutter cutter) {
        int from = failed.steps().size() * stretch.index() / stretch.parts();
        int to = failed.steps().size() * (stretch.index() + 1) / stretch.parts();
        FiredStep first = failed.steps().get(from);
        FiredStep last = failed.steps().get(to - 1);
        List<PlannedStep> steps = from == 0 ? failed.plan().steps() : StepCuts.under(FiredStep::nearby, failed);
        Plan plan = failed.plan().withSteps(steps.subList(from, to));
        if (cutter.mayEndEarly()) {
            plan = plan.withEnd(last.step().exploration(), (last.timed().after() / BEAT + 5) * BEAT);
        }
        long lead = from == 0 ? 0 : first.timed().after() / BEAT * BEAT;
        return shifted(plan, first.step().exploration(), 0, -lead);
    }

    /** Ends each exploration at the first beat after its last step, or else as soon after as it can. */
    static void ends(Cutter cutter) {
        for (int index = 0;
                cutter.mayEndEarly() && index < cutter.best().explorations().size();
                index++) {
            int exploration = index;
            Outcome failed = cutter.best();
            long length = failed.plan()
                    .ends()
                    .getOrDefault(index, failed.explorations().get(index).length());
            // A moment gets a beat to spare, so that a kept plan outlives a change of timing.
            long busy = failed.steps().stream()
                    .filter(fired -> fired.step().exploration() == exploration)
                    .mapToLong(fired -> fired.timed().after() / BEAT + (StepCuts.isAimed(fired) ? 2 : 1))
                    .max()
                    .orElse(0);
            int beats = (int) Math.min(Integer.MAX_VALUE, (length + BEAT - 1) / BEAT);
            IntPredicate endsAt = beat -> cutter.keeps(best -> best.plan().withEnd(exploration, beat * BEAT));
            if (busy < beats && !endsAt.test((int) busy) && busy < beats - 1 && endsAt.test(beats - 1)) {
                Cutter.lowest((int) busy, beats - 1, endsAt);
            }
        }
    }

    /** Starts the steps at once, and gives them all the same round gap. Like steps can then be shown as one line. */
    static void allGaps(Cutter cutter) {
        for (long gap : ROUND_GAPS) {
            if (cutter.keeps(best -> evenlySpaced(best, gap))) {
                return;
            }
        }
    }

    /** Closes the gap before each timed step, and moves what comes after it by as much. */
    static void eachGap(Cutter cutter) {
        for (int index = 0; index < cutter.best().steps().size(); index++) {
            boolean closer = true;
            while (closer
                    && index < cutter.best().steps().size()
                    && !StepCuts.isAimed(cutter.best().steps().get(index))) {
                closer = narrowsGap(cutter, index);
            }
        }
    }

    /**
     * Gives each step the plainest trigger that will do: a time if its moment is of no account, or else a moment that is
     * counted from the start, comes early and needs no offset.
     */
    static void aims(Cutter cutter) {
        cutter.keeps(best -> best.plan().withSteps(StepCuts.under(FiredStep::counted, best)));
        for (int index = 0; index < cutter.best().steps().size(); index++) {
            int at = index;
            for (Trigger trigger : plainerTriggers(cutter.best(), index)) {
                if (cutter.keeps(best -> {
                    List<PlannedStep> steps = new ArrayList<>(best.plan().steps());
                    steps.set(at, steps.get(at).withTrigger(trigger));
                    return best.plan().withSteps(steps);
                })) {
                    break;
                }
            }
        }
    }

    /**
     * The steps without one, and with the next under another trigger: in its place, soon after the step before, or at
     * the first moment since that step of a kind that it followed.
     */
    static Stream<List<PlannedStep>> withoutCause(Outcome failed, int index) {
        List<PlannedStep> steps = StepCuts.under(FiredStep::nearby, failed);
        FiredStep next = failed.steps().get(index + 1);
        long since = timeBefore(failed, index);
        Stream<Trigger> aimed = (StepCuts.isAimed(next)
                        ? Stream.ofNullable(next.counted().moment())
                        : next.anchors().stream())
                .map(moment -> firstSince(since, moment, 0));
        Stream<Trigger> timed = ROUND_GAPS.stream().map(gap -> Trigger.at(since + gap));
        return Stream.of(Stream.of(steps.get(index).trigger()), aimed, timed)
                .flatMap(Function.identity())
                .map(trigger -> {
                    long moved = trigger.moment() == null
                            ? trigger.after() - next.timed().after()
                            : 0;
                    List<PlannedStep> changed = new ArrayList<>(
                            shifted(failed.plan().withSteps(steps), next.step().exploration(), index + 1, moved)
                                    .steps());
                    changed.set(index + 1, next.step().withTrigger(trigger));
                    return Cutter.without(changed, index, index + 1);
                });
    }

    /**
     * The steps without one that may only have made a moment come, or come again. Each later step that is aimed takes the
     * first such moment from then on, and the first of them also tries its time and the moments just before that.
     */
    static List<List<PlannedStep>> reaimed(Outcome failed, int index) {
        List<PlannedStep> steps = new ArrayList<>(StepCuts.under(FiredStep::counted, failed));
        long since = timeBefore(failed, index);
        int first = -1;
        for (int i = steps.size() - 1; i > index; i--) {
            Trigger.Moment moment = steps.get(i).trigger().moment();
            if (moment != null) {
                steps.set(i, steps.get(i).withTrigger(firstSince(since, moment, moment.offset())));
                first = i;
            }
        }
        if (first < 0) {
            return List.of();
        }
        Set<List<PlannedStep>> plans = new LinkedHashSet<>(List.of(Cutter.without(steps, index, index + 1)));
        List<Trigger> others = new ArrayList<>(List.of(failed.steps().get(first).timed()));
        failed.steps().get(first).anchors().forEach(anchor -> others.add(firstSince(since, anchor, 0)));
        for (Trigger other : others) {
            steps.set(first, steps.get(first).withTrigger(other));
            plans.add(Cutter.without(steps, index, index + 1));
        }
        return List.copyOf(plans);
    }

    /**
     * Tries the last three steps alone. The others may only have shifted a node's ticks, so that the second was under way
     * at the right moment. It is aimed at that moment instead, which is one of those that came before the third.
     */
    static void lastThree(Cutter cutter) {
        Outcome failed = cutter.best();
        int first = failed.steps().size() - 3;
        if (first < 2
                || failed.steps().get(first).step().exploration()
                        != failed.steps().get(first + 2).step().exploration()) {
            return;
        }
        List<PlannedStep> steps = StepCuts.under(FiredStep::timed, failed).subList(first, first + 3);
        PlannedStep last =
                steps.get(2).withTrigger(Trigger.at(steps.get(2).trigger().after() + BEAT));
        List<PlannedStep> endings = new ArrayList<>(List.of(last));
        if (!last.arguments().isEmpty() && last.arguments().get(0).origin() instanceof ListDraw) {
            cutter.others(last.arguments().get(0)).forEach(target -> endings.add(last.withArgument(0, target)));
        }
        for (Trigger.Moment anchor : failed.steps().get(first + 2).anchors()) {
            PlannedStep aimed = steps.get(1).withTrigger(firstSince(timeBefore(failed, first + 1), anchor, 0));
            for (PlannedStep ending : endings) {
                Plan plan = failed.plan().withSteps(List.of(steps.get(0), aimed, ending));
                if (cutter.keeps(best -> withEndMoved(plan, last.exploration(), BEAT))) {
                    return;
                }
            }
        }
    }

    private static Trigger firstSince(long since, Trigger.Moment moment, long offset) {
        return new Trigger(since, new Trigger.Moment(moment.kind(), moment.subject(), 1, offset));
    }

    /** Moves an exploration's steps from an index on, and its end. */
    static Plan shifted(Plan plan, int exploration, int from, long nanos) {
        List<PlannedStep> steps = new ArrayList<>(plan.steps());
        for (int i = from; i < steps.size(); i++) {
            Trigger trigger = steps.get(i).trigger();
            if (steps.get(i).exploration() == exploration && (trigger.moment() == null || trigger.after() > 0)) {
                steps.set(
                        i,
                        steps.get(i).withTrigger(new Trigger(Math.max(0, trigger.after() + nanos), trigger.moment())));
            }
        }
        return withEndMoved(plan.withSteps(steps), exploration, nanos);
    }

    private static Plan withEndMoved(Plan plan, int exploration, long nanos) {
        Long end = plan.ends().get(exploration);
        return end == null ? plan : plan.withEnd(exploration, Math.max(1, (end + nanos + BEAT - 1) / BEAT) * BEAT);
    }

    /** Null if that would make the plan take longer. */
    private static @Nullable Plan evenlySpaced(Outcome failed, long gap) {
        Plan plan = failed.plan();
        List<PlannedStep> steps = new ArrayList<>();
        long time = 0;
        for (int i = 0; i < failed.steps().size(); i++) {
            FiredStep fired = failed.steps().get(i);
            int exploration = fired.step().exploration();
            time = i > 0 && steps.get(i - 1).exploration() == exploration ? time + gap : 0;
            steps.add(fired.step().withTrigger(Trigger.at(time)));
            if (i == failed.steps().size() - 1
                    || failed.steps().get(i + 1).step().exploration() != exploration) {
                if (time > fired.timed().after()) {
                    return null;
                }
                plan = withEndMoved(plan, exploration, time - fired.timed().after());
            }
        }
        return plan.withSteps(steps);
    }

    private static boolean narrowsGap(Cutter cutter, int index) {
        FiredStep fired = cutter.best().steps().get(index);
        long gap = fired.timed().after() - timeBefore(cutter.best(), index);
        long odd = gap % BEAT;
        return Stream.concat(
                        ROUND_GAPS.stream(),
                        Stream.of(
                                odd,
                                odd + gap / 2 / BEAT * BEAT,
                                odd + gap * 3 / 4 / BEAT * BEAT,
                                gap / Times.MILLISECOND * Times.MILLISECOND))
                .filter(shorter -> shorter < gap)
                .sorted()
                .anyMatch(shorter ->
                        cutter.keeps(best -> shifted(best.plan(), fired.step().exploration(), index, shorter - gap)));
    }

    private static List<Trigger> plainerTriggers(Outcome failed, int index) {
        FiredStep fired = failed.steps().get(index);
        Trigger.Moment moment = fired.counted().moment();
        long since = timeBefore(failed, index);
        int latest = failed.steps().size();
        if (moment == null) {
            // It may have hit a moment by luck, and then reads better and lasts longer when tied to it.
            return fired.anchors().stream()
                    .filter(it -> fired.timed().after() > since
                            && it.offset() <= Times.MICROSECOND
                            && it.occurrence() <= latest)
                    .map(it -> new Trigger(0, it.withOffset(0)))
                    .toList();
        }
        List<Trigger> plainer = new ArrayList<>();
        if (index == 0 || !StepCuts.isAimed(failed.steps().get(index - 1))) {
            plainer.add(Trigger.at(since));
        }
        Stream.of(
                        new Trigger.Moment(moment.kind(), moment.subject(), 1, 0),
                        moment.withOffset(0),
                        new Trigger.Moment(moment.kind(), moment.subject(), 1, moment.offset()))
                .filter(other -> !other.equals(moment))
                .forEach(other -> plainer.add(new Trigger(0, other)));
        if (moment.occurrence() > latest) {
            plainer.add(fired.timed());
        }
        return plainer;
    }

    /** When the step before this one in its exploration ran, or 0. */
    private static long timeBefore(Outcome failed, int index) {
        FiredStep before = index == 0 ? null : failed.steps().get(index - 1);
        return before != null
                        && before.step().exploration()
                                == failed.steps().get(index).step().exploration()
                ? before.timed().after()
                : 0;
    }
}

package dev.replicheck.testkit.internal.explore;

import dev.replicheck.simnet.internal.choice.NoiseWindow;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.internal.plan.Argument;
import dev.replicheck.testkit.internal.plan.Arguments;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.PlannedStep;
import dev.replicheck.testkit.internal.plan.Repetition;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.plan.Trigger;
import dev.replicheck.testkit.internal.run.Run;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Collects the plan that a test gives in Java. */
final class PastedPlan implements Replay {
    private static final int MOST_TIMES = 1_000_000;

    private final Arguments literals = new Arguments();
    private final List<PlannedStep> steps = new ArrayList<>();
    private Plan plan;
    private int exploration;
    private @Nullable Trigger trigger;
    private @Nullable IllegalStateException lacksStep;
    private boolean used;

    PastedPlan(long seed) {
        plan = Plan.of(seed);
    }

    Plan use() {
        used = true;
        return plan.withSteps(steps);
    }

    /** Fails the run if the plan ends in a time with no step. */
    void checkIn(Run run) {
        if (lacksStep != null) {
            run.world().fail(lacksStep);
        }
    }

    @Override
    public Replay onJdk(int feature) {
        return change(plan.onJdk(feature));
    }

    @Override
    public Replay calm() {
        return change(plan.calm());
    }

    @Override
    public Replay noise(String stream, int... windows) {
        List<NoiseWindow> kept = new ArrayList<>(Objects.requireNonNullElse(plan.noise(), List.of()));
        Arrays.stream(windows).forEach(index -> kept.add(new NoiseWindow(stream, index)));
        return change(plan.withNoise(kept));
    }

    @Override
    public Replay choose(String name, int value) {
        return change(plan.withChoice(name, value));
    }

    @Override
    public Replay at(String time) {
        return at(Trigger.at(Times.parse(time)));
    }

    @Override
    public Replay at(String kind, String subject, int occurrence) {
        return at(new Trigger(0, new Trigger.Moment(kind, subject, occurrence, 0)));
    }

    @Override
    public Replay plus(String offset) {
        trigger = new Trigger(trigger("plus").after(), moment("plus").withOffset(Times.parse(offset)));
        return this;
    }

    @Override
    public Replay countingFrom(String time) {
        trigger = new Trigger(Times.parse(time), moment("countingFrom"));
        return this;
    }

    @Override
    public Replay step(String name, Object... arguments) {
        List<Argument> stored = Arrays.stream(arguments)
                .map(it -> Argument.of(literals.encode(it)))
                .toList();
        steps.add(new PlannedStep(exploration, trigger("step"), name, stored));
        trigger = null;
        lacksStep = null;
        return change(plan);
    }

    @Override
    public Replay times(int count, String gap, int... increments) {
        if (steps.isEmpty() || trigger != null) {
            throw new IllegalStateException("times() must come right after a step().");
        }
        if (count < 1 || count > MOST_TIMES) {
            throw new IllegalArgumentException("times() takes a count from 1 to " + MOST_TIMES + ", but got " + count);
        }
        PlannedStep last = steps.get(steps.size() - 1);
        for (int i = 0; i < increments.length; i++) {
            if (increments[i] != 0 && Repetition.wholeNumber(last, i) == null) {
                throw new IllegalArgumentException(
                        "times() cannot add to argument " + (i + 1) + " of \"" + last.name() + "\": it is not an int.");
            }
        }
        long nanos = Times.parse(gap);
        Times.nanos(Duration.ofNanos(nanos).multipliedBy(count), "The time that the steps take");
        Repetition all = new Repetition(
                last, count, nanos, Arrays.stream(increments).boxed().toList());
        IntStream.range(1, count).mapToObj(all::step).forEach(steps::add);
        return change(plan);
    }

    @Override
    public Replay endAt(String time) {
        return change(plan.withEnd(exploration, Times.parse(time)));
    }

    @Override
    public Replay nextExploration() {
        exploration++;
        return this;
    }

    private Replay at(Trigger next) {
        if (lacksStep != null) {
            throw lacksStep;
        }
        trigger = next;
        // Made now, while the stack holds the line to name.
        lacksStep = new IllegalStateException("at() did nothing, because no step() follows it.");
        return change(plan);
    }

    private Replay change(Plan changed) {
        if (used) {
            throw new IllegalStateException("The run has begun, so its plan can no longer change.");
        }
        plan = changed;
        return this;
    }

    private Trigger trigger(String method) {
        if (trigger == null) {
            throw new IllegalStateException(method + "() needs an at() before it.");
        }
        return trigger;
    }

    private Trigger.Moment moment(String method) {
        Trigger.Moment moment = trigger(method).moment();
        if (moment == null) {
            throw new IllegalStateException(method + "() needs a moment: at(kind, subject, occurrence).");
        }
        return moment;
    }
}

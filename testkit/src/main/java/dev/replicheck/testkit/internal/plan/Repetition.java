package dev.replicheck.testkit.internal.plan;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Like steps in a row, which reports and Java show as one line: the same action at even times, with arguments that stay
 * the same or count evenly.
 *
 * @param gap the nanoseconds from each to the next
 * @param increments what each argument gains from one to the next; those left out stay the same
 */
public record Repetition(PlannedStep first, int count, long gap, List<Integer> increments) {
    /** Fewer steps read better one by one. */
    private static final int FEWEST = 5;

    /** All the steps, in order. One that is not repeated has a count of 1. */
    public static List<Repetition> of(List<PlannedStep> steps) {
        List<Repetition> all = new ArrayList<>();
        int from = 0;
        while (from < steps.size()) {
            Repetition next = atStartOf(steps.subList(from, steps.size()));
            all.add(next);
            from += next.count;
        }
        return all;
    }

    /** The step of this number, from 0. */
    public PlannedStep step(int number) {
        PlannedStep step = first.withTrigger(new Trigger(
                first.trigger().after() + number * gap, first.trigger().moment()));
        for (int i = 0; i < increments.size(); i++) {
            Integer start = wholeNumber(first, i);
            if (start != null) {
                step = step.withArgument(i, Argument.of(new Value.Scalar(start + number * increments.get(i))));
            }
        }
        return step;
    }

    /** The step's argument, if it has one in this place and that is an {@code int}. */
    public static @Nullable Integer wholeNumber(PlannedStep step, int index) {
        return index < step.arguments().size()
                        && step.arguments().get(index).value() instanceof Value.Scalar scalar
                        && scalar.value() instanceof Integer number
                ? number
                : null;
    }

    private static Repetition atStartOf(List<PlannedStep> steps) {
        PlannedStep first = steps.get(0);
        Repetition single = new Repetition(first, 1, 0, List.of());
        if (steps.size() < FEWEST) {
            return single;
        }
        List<Integer> increments = new ArrayList<>();
        for (int i = 0; i < first.arguments().size(); i++) {
            Integer from = wholeNumber(first, i);
            Integer to = wholeNumber(steps.get(1), i);
            increments.add(from == null || to == null ? 0 : to - from);
        }
        while (!increments.isEmpty() && increments.get(increments.size() - 1) == 0) {
            increments.remove(increments.size() - 1);
        }
        long gap = Math.max(0, steps.get(1).trigger().after() - first.trigger().after());
        Repetition pattern = new Repetition(first, steps.size(), gap, increments);
        int count = 1;
        while (count < steps.size() && steps.get(count).equals(pattern.step(count))) {
            count++;
        }
        return count < FEWEST ? single : new Repetition(first, count, gap, increments);
    }
}

package dev.replicheck.testkit.internal.shrink;

import dev.replicheck.testkit.internal.explore.FiredStep;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.PlannedStep;
import dev.replicheck.testkit.internal.plan.Trigger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Cuts that remove steps. */
final class StepCuts {
    private static final int FEW = 8;

    static final List<Shrinker.Cut> ALL = all();

    private StepCuts() {}

    /** The run's steps, each under one of its triggers. */
    static List<PlannedStep> steps(Outcome failed, Function<FiredStep, Trigger> trigger) {
        return failed.steps().stream()
                .map(fired -> fired.step().withTrigger(trigger.apply(fired)))
                .toList();
    }

    /** The list without each of its chunks in turn, last first, since later things depend on earlier ones. */
    static <T> Stream<List<T>> withoutEachChunk(List<T> items, int size) {
        int chunks = size > 1 && size >= items.size() ? 0 : (items.size() + size - 1) / size;
        return IntStream.range(0, chunks).mapToObj(chunk -> {
            int end = items.size() - chunk * size;
            List<T> kept = new ArrayList<>(items);
            kept.subList(Math.max(0, end - size), end).clear();
            return kept;
        });
    }

    private static List<Shrinker.Cut> all() {
        List<Shrinker.Cut> cuts = new ArrayList<>();
        cuts.add(failed ->
                failed.steps().isEmpty() ? Stream.of() : Stream.of(failed.plan().withSteps(List.of())));
        cuts.add(StepCuts::wholeKinds);
        for (int size = 1 << 14; size >= 1; size /= 2) {
            cuts.add(chunks(size, FiredStep::nearby));
        }
        cuts.add(chunks(1, FiredStep::counted));
        cuts.add(chunks(1, FiredStep::timed));
        cuts.add(StepCuts::withoutCause);
        cuts.add(StepCuts::pairs);
        return List.copyOf(cuts);
    }

    private static Shrinker.Cut chunks(int size, Function<FiredStep, Trigger> trigger) {
        return failed -> withoutEachChunk(steps(failed, trigger), size).map(failed.plan()::withSteps);
    }

    private static Stream<Plan> wholeKinds(Outcome failed) {
        List<PlannedStep> steps = steps(failed, FiredStep::nearby);
        return steps.stream()
                .map(PlannedStep::name)
                .distinct()
                .sorted()
                .map(name -> failed.plan()
                        .withSteps(steps.stream()
                                .filter(it -> !it.name().equals(name))
                                .toList()));
    }

    /** Removes a step and gives its trigger to a later one, which may have been aimed at it only by chance. */
    private static Stream<Plan> withoutCause(Outcome failed) {
        List<PlannedStep> steps = steps(failed, FiredStep::nearby);
        return IntStream.range(0, steps.size() > 4 * FEW ? 0 : steps.size() - 1)
                .filter(index -> steps.get(index + 1).trigger().moment() != null)
                .boxed()
                .flatMap(index -> Stream.of(
                                steps.get(index).trigger(),
                                failed.steps().get(index + 1).timed())
                        .map(trigger -> {
                            List<PlannedStep> kept = new ArrayList<>(steps);
                            kept.set(index + 1, steps.get(index + 1).withTrigger(trigger));
                            kept.remove((int) index);
                            return failed.plan().withSteps(kept);
                        }));
    }

    /** Two steps that undo each other can go only together. */
    private static Stream<Plan> pairs(Outcome failed) {
        List<PlannedStep> steps = steps(failed, FiredStep::nearby);
        return steps.size() > 2 * FEW
                ? Stream.of()
                : withoutEachChunk(steps, 1)
                        .flatMap(rest -> withoutEachChunk(rest, 1))
                        .map(failed.plan()::withSteps);
    }
}

package dev.replicheck.testkit.internal.shrink;

import dev.replicheck.simnet.internal.choice.NoiseWindow;
import dev.replicheck.testkit.internal.explore.FiredStep;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.PlannedStep;
import dev.replicheck.testkit.internal.plan.Trigger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Cuts that calm the network: all at once, stream by stream, and then window by window. */
final class NoiseCuts {
    private static final int FEW_STEPS = 8;

    static final List<Shrinker.Cut> PARTIAL = partial();

    private NoiseCuts() {}

    static Stream<Plan> calm(Outcome failed) {
        if (failed.noise().isEmpty()) {
            return Stream.of();
        }
        Stream<List<PlannedStep>> forms = Stream.<Function<FiredStep, Trigger>>of(
                        FiredStep::counted, FiredStep::nearby, FiredStep::timed)
                .map(trigger -> StepCuts.steps(failed, trigger));
        return Stream.concat(forms, anchored(failed)).map(failed.plan().calm()::withSteps);
    }

    /** A step that hit its window by luck hits it on a calm network only if it is tied to a moment. */
    private static Stream<List<PlannedStep>> anchored(Outcome failed) {
        List<PlannedStep> steps = StepCuts.steps(failed, FiredStep::counted);
        return IntStream.range(1, steps.size() > FEW_STEPS ? 0 : steps.size() + 1)
                .boxed()
                .flatMap(number -> failed.steps().get(number - 1).anchors().stream()
                        .flatMap(it -> Stream.of(it.withOffset(0), it))
                        .map(anchor -> {
                            List<PlannedStep> changed = new ArrayList<>(steps);
                            changed.set(number - 1, steps.get(number - 1).withTrigger(new Trigger(0, anchor)));
                            return changed;
                        }));
    }

    private static List<Shrinker.Cut> partial() {
        List<Shrinker.Cut> cuts = new ArrayList<>();
        for (int size = 1 << 12; size >= 1; size /= 2) {
            cuts.add(streams(size));
        }
        for (int size = 1 << 14; size >= 1; size /= 2) {
            cuts.add(windows(size));
        }
        return List.copyOf(cuts);
    }

    private static Shrinker.Cut streams(int size) {
        return failed -> StepCuts.withoutEachChunk(
                        failed.noise().stream()
                                .map(NoiseWindow::stream)
                                .distinct()
                                .toList(),
                        size)
                .map(HashSet::new)
                .map(kept -> failed.plan()
                        .withNoise(failed.noise().stream()
                                .filter(it -> kept.contains(it.stream()))
                                .toList()));
    }

    private static Shrinker.Cut windows(int size) {
        return failed ->
                StepCuts.withoutEachChunk(List.copyOf(failed.noise()), size).map(failed.plan()::withNoise);
    }
}

package dev.replicheck.testkit.internal.shrink;

import static java.util.Objects.requireNonNull;

import dev.replicheck.simnet.internal.choice.NoiseWindow;
import dev.replicheck.testkit.internal.explore.FiredStep;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.PlannedStep;
import dev.replicheck.testkit.internal.plan.Trigger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Passes that calm the network: all at once, stream by stream, and window by window. */
final class NoiseCuts {
    private static final int FEW_STEPS = 8;

    private NoiseCuts() {}

    /** Plain times come first, since under them the removal of one step takes no other's moment away. */
    static void calm(Cutter cutter) {
        for (Function<FiredStep, Trigger> trigger :
                List.<Function<FiredStep, Trigger>>of(FiredStep::timed, FiredStep::counted, FiredStep::nearby)) {
            cutter.keeps(best ->
                    best.noise().isEmpty() ? null : best.plan().calm().withSteps(StepCuts.under(trigger, best)));
        }
    }

    /** A step that hit its window by luck hits it on a calm network only if it is tied to a moment. */
    static void calmByAiming(Cutter cutter) {
        Outcome failed = cutter.best();
        if (failed.noise().isEmpty() || failed.steps().size() > FEW_STEPS) {
            return;
        }
        for (int index = failed.steps().size() - 1; index >= 0; index--) {
            FiredStep fired = failed.steps().get(index);
            for (Trigger.Moment anchor : StepCuts.isAimed(fired) ? List.<Trigger.Moment>of() : fired.anchors()) {
                for (Trigger.Moment moment : List.of(anchor.withOffset(0), anchor)) {
                    List<PlannedStep> steps = new ArrayList<>(StepCuts.under(FiredStep::counted, failed));
                    steps.set(index, steps.get(index).withTrigger(new Trigger(0, moment)));
                    if (cutter.keeps(best -> best.plan().calm().withSteps(steps))) {
                        return;
                    }
                }
            }
        }
    }

    static void streamsAndWindows(Cutter cutter) {
        Cutter.thin(
                streams(cutter.best()).size(),
                (from, to) -> keepsOnly(cutter, best -> {
                    Set<String> kept = new HashSet<>(Cutter.without(streams(best), from, to));
                    return best.noise().stream()
                            .filter(it -> kept.contains(it.stream()))
                            .toList();
                }));
        Cutter.thin(
                cutter.best().noise().size(),
                (from, to) -> keepsOnly(cutter, best -> Cutter.without(List.copyOf(best.noise()), from, to)));
    }

    /**
     * Noise is tied to the run's clock, and steps to the start of their exploration. So calming the set-up moves the
     * steps away from the noise that they need, and they get a second try where they were.
     */
    private static boolean keepsOnly(Cutter cutter, Function<Outcome, List<NoiseWindow>> windows) {
        Function<Outcome, @Nullable Plan> calmer = best -> {
            List<NoiseWindow> kept = windows.apply(best);
            return kept.size() == best.noise().size() ? null : best.plan().withNoise(kept);
        };
        if (cutter.keeps(calmer)) {
            return true;
        }
        List<Outcome.Span> before = cutter.best().explorations();
        List<Outcome.Span> after = cutter.last().explorations();
        long moved = before.isEmpty() || after.isEmpty()
                ? 0
                : before.get(0).start() - after.get(0).start();
        return moved != 0 && cutter.keeps(best -> TimeCuts.shifted(requireNonNull(calmer.apply(best)), 0, 0, moved));
    }

    private static List<String> streams(Outcome failed) {
        return failed.noise().stream().map(NoiseWindow::stream).distinct().toList();
    }
}

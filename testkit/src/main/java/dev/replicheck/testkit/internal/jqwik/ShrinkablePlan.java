package dev.replicheck.testkit.internal.jqwik;

import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.shrink.Shrinker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.Shrinkable;
import net.jqwik.api.ShrinkingDistance;
import org.jspecify.annotations.Nullable;

/** A run's plan as jqwik shrinks it. What can be cut is known only once it has run. */
final class ShrinkablePlan<T> implements Shrinkable<T> {
    private final RunSpec spec;
    private final Settings settings;
    private final Function<Supplier<Trial>, T> parameter;
    private final int cuts;
    private @Nullable Outcome ran;

    ShrinkablePlan(RunSpec spec, Settings settings, Function<Supplier<Trial>, T> parameter, int cuts) {
        this.spec = spec;
        this.settings = settings;
        this.parameter = parameter;
        this.cuts = cuts;
    }

    @Override
    public T value() {
        List<Outcome> outcomes = new ArrayList<>();
        return parameter.apply(() -> {
            // Steps that were generated anew would follow the code's own moments, and so differ with the code.
            Trial trial = new Trial(
                    spec.generates() && !outcomes.isEmpty()
                            ? RunSpec.replaying(outcomes.get(0).plan())
                            : spec,
                    settings);
            trial.onOutcome(outcome -> {
                outcomes.add(outcome);
                ran = outcome.failure() != null ? outcome : outcomes.get(0);
            });
            return trial;
        });
    }

    @Override
    public Stream<Shrinkable<T>> shrink() {
        Outcome outcome = ran;
        if (outcome == null || (outcome.failure() != null && !outcome.failure().repeatable())) {
            return Stream.of();
        }
        Stream<Plan> plans = spec.generates() ? Stream.of(outcome.plan()) : Shrinker.candidates(outcome);
        return plans.map(plan -> new ShrinkablePlan<>(RunSpec.replaying(plan), settings, parameter, cuts + 1));
    }

    /** Every cut makes a plan simpler, so the number of cuts orders them. */
    @Override
    public ShrinkingDistance distance() {
        return ShrinkingDistance.of(Integer.MAX_VALUE - cuts);
    }
}

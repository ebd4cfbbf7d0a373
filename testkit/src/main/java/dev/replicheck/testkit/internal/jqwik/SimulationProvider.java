package dev.replicheck.testkit.internal.jqwik;

import dev.replicheck.testkit.Scenario;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.internal.build.Libraries;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.report.TestFailure;
import dev.replicheck.testkit.internal.run.Failure;
import dev.replicheck.testkit.internal.run.Settings;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.providers.ArbitraryProvider;
import net.jqwik.api.providers.TypeUsage;

/** Generates {@code @ForAll Simulation} and {@code @ForAll Scenario}. */
public final class SimulationProvider implements ArbitraryProvider {
    @Override
    public boolean canProvideFor(TypeUsage type) {
        return type.isOfType(Simulation.class) || type.isOfType(Scenario.class);
    }

    @Override
    public Set<Arbitrary<?>> provideFor(TypeUsage type, SubtypeProvider subtypes) {
        Libraries.check();
        Settings settings = Settings.ofSystem(Map.of());
        Function<Supplier<Trial>, Object> parameter = type.isOfType(Scenario.class)
                ? GeneratedScenario::new
                : trials -> trials.get().simulation();
        return Set.of(Arbitraries.fromGenerator(random ->
                new ShrinkablePlan<>(RunSpec.generating(Plan.of(random.nextLong())), settings, parameter, 0)));
    }

    private static final class GeneratedScenario implements Scenario {
        private final Supplier<Trial> trials;
        private Trial latest;

        GeneratedScenario(Supplier<Trial> trials) {
            this.trials = trials;
            latest = trials.get();
        }

        @Override
        public void run(Consumer<Simulation> test) {
            latest = trials.get();
            Outcome outcome = latest.run(test::accept);
            if (outcome.skip() instanceof RuntimeException skip) {
                throw skip;
            }
            Failure failure = outcome.failure();
            if (failure != null) {
                throw new TestFailure(failure.message(), failure.cause());
            }
        }

        @Override
        public String toString() {
            return latest.toString();
        }
    }
}

package dev.replicheck.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.internal.run.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import net.jqwik.api.AfterFailureMode;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

class PropertiesTest {
    /** Turns a property round: it passes only if it was falsified and its shrunk sample has the text in its label. */
    static final class MustShrinkToItsLabel implements AroundPropertyHook {
        @Override
        public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property) {
            PropertyExecutionResult result = property.execute();
            assertThat(result.status()).isEqualTo(PropertyExecutionResult.Status.FAILED);
            assertThat(result.falsifiedParameters().orElseThrow().toString().replaceAll("\"[0-9a-f]{16}\"|\\s", ""))
                    .isEqualTo(context.label());
            return result.mapToSuccessful();
        }
    }

    @Property(seed = "1", shrinking = ShrinkingMode.FULL, afterFailure = AfterFailureMode.RANDOM_SEED)
    @net.jqwik.api.Label("[7,sim.replay().calm().at(\"0s\").step(\"add\",1);]")
    @AddLifecycleHook(MustShrinkToItsLabel.class)
    void jqwikShrinksTheSimulationBesideItsOwnParameters(
            @ForAll @IntRange(max = 100) int start, @ForAll Simulation sim) {
        int[] added = {0};
        sim.eventually("small", () -> assertThat(start < 7 || added[0] == 0).isTrue());
        sim.explore()
                .action("add", integers().between(1, 9), n -> added[0] += n)
                .runFor(ofSeconds(1));
    }

    @Property(seed = "1", shrinking = ShrinkingMode.FULL, afterFailure = AfterFailureMode.RANDOM_SEED)
    @net.jqwik.api.Label(
            "[sim.replay().calm().at(\"0s\").step(\"give\",3).at(\"write\",\"bag\",1).step(\"move\",\"server\");]")
    @AddLifecycleHook(MustShrinkToItsLabel.class)
    void jqwikShrinksAScenario(@ForAll Scenario scenario) {
        scenario.run(Bag::explore);
    }

    @Property(seed = "1", tries = 10)
    void aScenarioDoesTheSameEachTimeItRuns(@ForAll Scenario scenario) {
        List<Integer> first = new ArrayList<>();
        List<Integer> second = new ArrayList<>();

        for (List<Integer> drawn : List.of(first, second)) {
            scenario.run(
                    sim -> sim.explore().action("draw", integers(), drawn::add).runFor(ofSeconds(2)));
        }

        assertThat(first).isNotEmpty().isEqualTo(second);
    }

    @Property(seed = "1", shrinking = ShrinkingMode.FULL, afterFailure = AfterFailureMode.RANDOM_SEED)
    @net.jqwik.api.Label("[sim.replay().calm().at(\"0s\").step(\"add\",5);]")
    @AddLifecycleHook(MustShrinkToItsLabel.class)
    void jqwikShrinksADifferenceBetweenTwoImplementations(@ForAll Scenario scenario) {
        List<Integer> exact = new ArrayList<>();
        List<Integer> capped = new ArrayList<>();
        scenario.run(sim -> addWith(sim, exact::add));
        scenario.run(sim -> addWith(sim, n -> capped.add(Math.min(n, 4))));

        assertThat(capped).isEqualTo(exact);
    }

    @Property(seed = "1", tries = 10)
    void momentsOfItsOwnGiveALaterRunNoOtherSteps(@ForAll Scenario scenario) {
        List<Integer> quiet = new ArrayList<>();
        List<Integer> talkative = new ArrayList<>();
        scenario.run(sim -> addWith(sim, quiet::add));
        scenario.run(sim -> {
            sim.host("a").every(ofMillis(70), () -> sim.moment("flush", "a"));
            addWith(sim, talkative::add);
        });

        assertThat(talkative).isEqualTo(quiet);
    }

    @Property(seed = "1", tries = 1, shrinking = ShrinkingMode.OFF, afterFailure = AfterFailureMode.RANDOM_SEED)
    @net.jqwik.api.Label("[sim.replay().calm();]")
    @AddLifecycleHook(MustShrinkToItsLabel.class)
    void aFailureThatWasSeenOutweighsALaterAssumption(@ForAll Simulation sim) {
        Run.of(sim).violate("broken", "before the assumption", null);
        Assume.that(false);
    }

    private static void addWith(Simulation sim, Consumer<Integer> add) {
        sim.explore().action("add", integers().between(1, 9), add).runFor(ofSeconds(2));
    }
}

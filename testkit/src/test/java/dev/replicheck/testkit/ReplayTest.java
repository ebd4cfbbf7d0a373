package dev.replicheck.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.internal.choice.ChoiceStream;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.plan.Seeds;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.search.Finding;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import javax.tools.ToolProvider;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import org.junit.jupiter.api.Test;

public class ReplayTest extends Searches {
    public enum Item {
        ORE,
        GEM
    }

    public record Stack(Item item, long count, List<String> tags) {}

    public record Parcel(List<Host> route, Stack load) {}

    private static final List<Object> AWKWARD = List.of(
            new Stack(Item.GEM, Long.MIN_VALUE, List.of("\"); System.exit(1); //\\u000a\n\r\t\u00e9\ud800")),
            '\'',
            (byte) -1,
            (short) 7,
            Float.NaN,
            -0.0,
            1.5e300,
            true,
            new UUID(1, 2),
            ofMillis(3),
            List.of());

    private static void guess(Simulation sim, String action, Arbitrary<Integer> numbers) {
        sim.explore().action(action, numbers, n -> assertThat(n).isLessThan(50)).runFor(ofSeconds(1));
    }

    private Path failingPlan() {
        return finding("", sim -> guess(sim, "guess", integers().between(0, 100)))
                .planFile();
    }

    @Test
    void aReplayRunsOnceAndCallsNoGenerator() {
        int[] runs = {0};
        Arbitrary<Integer> broken = Arbitraries.create(() -> {
            throw new IllegalStateException("generated");
        });

        Finding replayed = finding("replay=" + failingPlan(), sim -> {
            runs[0]++;
            guess(sim, "guess", broken);
        });

        assertThat(runs[0]).isEqualTo(1);
        assertThat(replayed.error().getMessage())
                .contains("Replay of plan.json, 1 step on a calm network", "guess(50)");
    }

    @Test
    void theSeedAloneGivesTheSameReport() {
        Finding first = finding("", Bag::explore);

        assertThat(finding("seed=" + Seeds.format(first.plan().seed()), Bag::explore)
                        .error())
                .hasMessage(first.error().getMessage());
    }

    @Test
    void theLastFailureIsTriedFirstUntilItPasses() {
        Path plan = failingPlan();

        Finding again = finding("", sim -> guess(sim, "guess", integers().between(0, 9)));
        assertThat(again.seedsTried()).isZero();
        assertThat(again.error()).hasMessageContaining("The last run's failure");

        passes(
                "seeds=1",
                sim -> sim.explore().action("guess", integers(), n -> {}).runFor(ofSeconds(1)));
        assertThat(plan.resolveSibling("last-failure.json")).doesNotExist();
        assertThat(plan).exists();
    }

    @Test
    void aLastFailureThatNoLongerFitsIsForgotten() {
        failingPlan();

        passes("seeds=1", sim -> guess(sim, "renamed", integers().between(0, 9)));
        assertThat(seeds).hasSize(2);
    }

    @Test
    void aPlanAmongTheResourcesRunsBeforeAnySeed() {
        Finding finding = finding("", sim -> guess(sim, "guess", integers().between(0, 9)));

        assertThat(finding.seedsTried()).isZero();
        assertThat(finding.error().getMessage()).contains("Saved plan needle.json", "guess(73019284)");
        assertThat(finding.planFile())
                .startsWith(Path.of("src", "test", "resources").toAbsolutePath());
        assertThat(output.resolve(id.folder()).resolve("last-failure.json"))
                .hasSameTextualContentAs(finding.planFile());

        passes(
                "seeds=1",
                sim -> sim.explore().action("guess", integers(), n -> {}).runFor(ofSeconds(1)));
        assertThat(said).last().asString().contains(": 1 kept plan, 1 seed, ");
    }

    @Test
    void aPlanThatNoLongerFitsSaysHow() {
        String replay = "replay=" + failingPlan();
        Map<String, Consumer<Explorer>> changes = new LinkedHashMap<>();
        changes.put(
                "it has a step \"guess\", but the test's actions and faults are [try]",
                it -> it.action("try", () -> {}));
        changes.put("\"guess\" now takes fewer arguments", it -> it.action("guess", () -> {}));
        changes.put(
                "\"guess\" now takes more arguments", it -> it.action("guess", integers(), integers(), (a, b) -> {}));
        changes.put("\"guess\" now takes another type", it -> it.action("guess", Arbitraries.strings(), text -> {}));
        changes.put(
                "\"guess\" now takes another type: class",
                it -> it.action(
                        "guess",
                        step -> said.add(step.draw(Arbitraries.strings()).strip())));

        changes.forEach((complaint, change) -> assertThat(finding(replay, sim -> {
                            Explorer explorer = sim.explore();
                            change.accept(explorer);
                            explorer.runFor(ofSeconds(1));
                        })
                        .error())
                .hasMessageStartingWith("The plan no longer fits the code: " + complaint));
        assertThat(finding(replay, sim -> {}).error())
                .hasMessageContaining("belongs to exploration 1, but the test ran 0");
    }

    @Test
    void aPlanThatPassesWithoutAllItsStepsSaysSo() {
        passes(
                "replay=" + failingPlan(),
                sim -> sim.explore()
                        .action("guess", integers(), n -> {})
                        .when(() -> false)
                        .runFor(ofSeconds(1)));

        assertThat(said).singleElement().asString().contains("passed, but only 0 of its 1 step ran");
    }

    private static void takeAwkwardValues(Simulation sim) {
        sim.choose("size", 1, 3);
        Host host = sim.host("a \"b\"");
        host.schedule(ofMillis(3), () -> sim.moment("ready", "a"));
        ChoiceStream noise = Run.of(sim).world().choices().stream("link");
        sim.explore().runFor(ofMillis(1));
        sim.explore()
                .action("take", step -> {
                    assertThat(step.draw(Arbitraries.just(AWKWARD))).isEqualTo(AWKWARD);
                    assertThat(step.draw(Arbitraries.just(new byte[] {0, -1}))).containsExactly(0, -1);
                    assertThat(step.draw(Arbitraries.just(host))).isSameAs(host);
                    Parcel parcel = new Parcel(List.of(host), new Stack(Item.ORE, 1, List.of()));
                    assertThat(step.draw(Arbitraries.just(parcel))).isEqualTo(parcel);
                    if (noise.fraction() > 0) {
                        sim.always("all arrived", () -> assertThat(true).isFalse());
                    }
                })
                .runFor(ofSeconds(1));
    }

    @Test
    void awkwardValuesSurviveTheFile() {
        Finding first = finding("", ReplayTest::takeAwkwardValues);

        Finding replayed = finding("replay=" + first.planFile(), ReplayTest::takeAwkwardValues);

        assertThat(replayed.identity()).isEqualTo("all arrived");
        assertThat(replayed.plan()).isEqualTo(first.plan());
    }

    @Test
    void thePrintedJavaCompilesAndFailsInTheSameWayInPlaceOfTheSearch() throws Exception {
        List<Trial.Body> specs = List.of(ReplayTest::takeAwkwardValues, Bag::explore);
        List<Finding> found = new ArrayList<>();
        StringBuilder source = new StringBuilder("public class Pasted {\n");
        for (Trial.Body spec : specs) {
            found.add(finding("", spec));
            String report = found.get(found.size() - 1).error().getMessage();
            source.append("public static void plan" + found.size() + "(dev.replicheck.testkit.Simulation sim) {\n")
                    .append(report.substring(report.indexOf("sim.replay(")) + "\n}\n");
            forgetLastFailure();
        }
        Path file = Files.writeString(output.resolve("Pasted.java"), source + "}");
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", file.toString()))
                .isZero();

        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {output.toUri().toURL()}, getClass().getClassLoader())) {
            for (int i = 0; i < specs.size(); i++) {
                Method paste = loader.loadClass("Pasted").getMethod("plan" + (i + 1), Simulation.class);
                Trial.Body spec = specs.get(i);
                Finding pasted = finding("", sim -> {
                    paste.invoke(null, sim);
                    spec.run(sim);
                });
                assertThat(pasted.identity()).isEqualTo(found.get(i).identity());
                assertThat(pasted.plan()).isEqualTo(found.get(i).plan());
            }
        }
    }

    @Test
    void aPastedPlanThatPassesIsTheOnlyRun() {
        int[] runs = {0};

        passes("", sim -> {
            runs[0]++;
            sim.replay("1").at("1ms").step("guess", 49);
            guess(sim, "guess", integers());
        });

        assertThat(runs[0]).isEqualTo(1);
    }

    @Test
    void aPlanPastedTooLateIsRefused() {
        assertThat(report(sim -> {
                    sim.host("a");
                    sim.replay("1");
                }))
                .contains("replay() must come once, before any other use");
    }

    @Test
    void aPlanThatPassesWithoutItsChoicesOrNoiseSaysSo() {
        passes("", sim -> {
            sim.replay("1").choose("size", 2).choose("kept", 1).noise("old link", 0);
            sim.choose("kept", 1, 1);
            sim.choose("renamed", 1, 3);
        });

        assertThat(said)
                .singleElement()
                .asString()
                .contains("had no use for the choice \"size\", the noise of \"old link\".");
    }
}

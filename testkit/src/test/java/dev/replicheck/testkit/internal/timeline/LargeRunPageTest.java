package dev.replicheck.testkit.internal.timeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.fail;

import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.internal.invariant.Runs;
import dev.replicheck.testkit.internal.recording.Recorder;
import dev.replicheck.testkit.internal.run.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** A run too large to read opens on its failure, and says what it leaves out. */
class LargeRunPageTest extends Pages {
    private static final String[] BAGS =
            IntStream.range(0, 15).mapToObj(i -> "bag-" + i).toArray(String[]::new);

    @Test
    void itOpensOnTheEntitiesThatTheAssertionNamesWithTheAssertionInView() throws IOException {
        open("named", sim -> {
            manySteps(sim);
            assertThat(List.of("a sword of some length", "a shield of some weight", "a potion"))
                    .as("bag-12 against bag-3")
                    .containsExactly("a sword of some length");
        });

        assertThat(browser.text("h1")).startsWith("[bag-12 against bag-3] Expecting actual: [\"a sword");
        assertThat(browser.texts("#inspector pre").get(0))
                .contains("but some elements were not expected", "LargeRunPageTest.java");
        assertThat(browser.run(
                        "return document.querySelector('#inspector pre').getBoundingClientRect().bottom < innerHeight"))
                .isEqualTo(true);
        assertThat(browser.texts("#inspector h3"))
                .containsExactly(
                        "bag-12 at this moment: all 4 copies agree", "bag-3 at this moment: all 4 copies agree");
        assertThat(browser.text("#entity option:checked")).isEqualTo("bag-12");
        assertThat(browser.list("page.events.filter(it => it.kind === 'step').map(it => it.text)"))
                .isNotEmpty()
                .allMatch(text -> text.equals("put(bag-12)") || text.equals("look"))
                .hasSizeLessThan(100);
    }

    @Test
    void aFailureThatNamesNoEntityIsShownNoneAndTheHeadingCountsTheStepsThatItOmits() throws IOException {
        open("unnamed", sim -> {
            manySteps(sim);
            fail("the total is wrong");
        });

        assertThat(browser.texts("table")).isEmpty();
        assertThat(browser.text("#inspector")).contains("the total is wrong", "none of the 15 is compared");
        assertThat(browser.texts("#steps button")).hasSize(5).startsWith("1,110 earlier steps: list them");

        browser.find("#steps .earlier").click();
        assertThat(browser.text("#count")).startsWith("1,115 of ");
        browser.find(".choices button").click();
        assertThat(browser.texts("#inspector h3")).containsExactly("bag-2 at this moment: all 4 copies agree");
    }

    @Test
    void runsOfLikeStepsAreFoldedInTheHeading() throws IOException {
        open("folded", sim -> {
            step(sim, "join", "join(ann)");
            step(sim, "join", "join(bob)");
            IntStream.range(0, 50).forEach(i -> step(sim, "mine", "mine(1)"));
            for (int i = 0; i < 10; i++) {
                step(sim, "buy", "buy");
                step(sim, "sell", "sell");
            }
            IntStream.range(0, 6).forEach(i -> step(sim, "give", "give(" + i + ")"));
            fail("it went wrong");
        });

        assertThat(browser.texts("#steps button"))
                .map(text -> text.replace("0.000s", "").strip())
                .containsExactly(
                        "join(ann)",
                        "join(bob)",
                        "50 × mine(1)",
                        "10 × buy, then sell",
                        "6 × give, ending with give(5)");
    }

    @Test
    void overAQuarterOfAMillionEventsOpenOnTheFailureAndSayWhatIsLeftOut() throws IOException {
        Path page = open("huge", sim -> {
            Relay relay = new Relay(sim, "chest");
            sim.isolate(sim.host("bob"));
            relay.put("chest", "ore", "6");
            sim.heal();
            sim.ignore(Invariant.values());
            manyWrites(relay, 32_000);
            fail("chest lacks ore");
        });

        long leftOut = Long.parseLong(browser.text("#gaps").replaceAll("^\\D+| events.*|,", ""));
        long kept = (Long) browser.run("return page.run.events.length");
        // Each write makes a publication, three messages and three applies.
        assertThat(leftOut + kept).isBetween(8 * 32_001L, 8 * 32_001L + 10);
        assertThat(Files.size(page)).isLessThan(2 * Recorder.BYTES);
        assertThat(browser.text(SELECTED)).contains("FAILURE chest lacks ore");
        assertThat(browser.texts("tbody tr")).hasSize(17).startsWith("ore 6 absent 6 6");

        browser.press("0", Keys.PAGE_UP);
        assertThat((Long) browser.run("return page.chart.targets.length")).isBetween(100L, 5_000L);
        assertThat(browser.list("page.chart.labels.map(it => it.text)"))
                .contains("events are left out here")
                .anyMatch(text -> text.endsWith("events in view: zoom in to see each"));
        assertThat(browser.texts(".row")).hasSizeBetween(5, 60);
        assertThat(browser.texts(SELECTED)).hasSize(1);

        browser.press("/", "partition");
        assertThat(browser.texts(".row").get(0)).contains("LOST \"set chest 1 ore 6\" → bob");
    }

    @Test
    void aRunOverTheLimitShowsNoStateOrAuthorityWhereItLacksChanges() throws IOException {
        Recorder[] small = new Recorder[1];
        Failure failure = Runs.run(sim -> {
                    small[0] = new Recorder(traceOf(sim), 20_000, false);
                    Relay relay = new Relay(sim, "chest");
                    manyWrites(relay, 400);
                    sim.isolate(sim.host("bob"));
                    relay.put("chest", "ore", "6");
                })
                .failure();
        browser.open(write("cut", small[0].finish(failure.time(), "fails"), failure));

        assertThat(browser.text("#gaps")).containsPattern("leaves out [0-9,]+ events from before 19\\.");
        assertThat(browser.texts("tbody tr")).hasSize(17).contains("slot0 384 384 384 384");
        assertThat(browser.texts("td.differs")).containsExactly("absent");
        assertThat(browser.list("page.run.tenures.get('chest').map(it => it.from === page.run.gaps.endTime)"))
                .containsExactly("true");

        browser.press(Keys.HOME);
        assertThat(browser.text("#inspector")).contains("The state of chest was not kept before 19.");
        browser.press("/", "no such words");
        assertThat(browser.text("#count")).isEqualTo("Nothing that was kept matches");
    }

    /** 1,114 steps in no order that folds: a few puts, then a look. */
    private static void manySteps(Simulation sim) {
        Relay relay = new Relay(sim, BAGS);
        for (int i = 0; i < 1_114; i++) {
            String bag = BAGS[i % BAGS.length];
            if (i % 4 == 1) {
                step(sim, "look", "look");
            } else {
                step(sim, "put", "put(" + bag + ")");
                relay.put(bag, "ore", String.valueOf(i));
            }
        }
    }

    private static void manyWrites(Relay relay, int count) {
        for (int i = 0; i < count; i++) {
            relay.put("chest", "slot" + i % 16, String.valueOf(i));
        }
    }
}

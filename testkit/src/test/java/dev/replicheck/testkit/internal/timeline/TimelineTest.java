package dev.replicheck.testkit.internal.timeline;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.Link;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.invariant.Runs;
import dev.replicheck.testkit.internal.recording.RecordedRun;
import dev.replicheck.testkit.internal.recording.Recorder;
import dev.replicheck.testkit.internal.run.Failure;
import dev.replicheck.testkit.internal.run.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.slf4j.LoggerFactory;

/** The pages stay in {@code target/timelines}, to be looked at. */
class TimelineTest {
    private static final String SELECTED = ".row[aria-selected=true]";

    private static Browser browser;

    @BeforeAll
    static void startBrowser() {
        browser = new Browser();
    }

    @AfterAll
    static void stopBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void thePageRaisedNoErrorAndLoadedNothing() {
        assertThat(browser.errors()).isEmpty();
        assertThat(browser.run("return performance.getEntriesByType('resource').length"))
                .isEqualTo(0L);
    }

    @Test
    void itOpensOnTheFailureWithTheDifferenceMarked() throws IOException {
        open("lost", TimelineTest::bobMissesAWrite);

        assertThat(browser.texts(SELECTED)).singleElement().asString().contains("bob FAILURE I2 (convergence)");
        assertThat(browser.texts("thead th"))
                .containsExactly("Key", "server authority v1.4", "gateway v1.4", "alice v1.4", "bob v1.3");
        assertThat(browser.texts("tbody tr")).containsExactly("ore 6 6 6 5", "gem 1 1 1 1");
        assertThat(browser.texts("td.differs")).containsExactly("5");
        assertThat(browser.find("#inspector").getText()).contains("The story of ore in chest");
    }

    @Test
    void clickingAnArrowShowsTheMessageItsFateAndTheStateThen() throws IOException {
        open("lost", TimelineTest::bobMissesAWrite);

        clickInChart("it.event.fate === 'delayed'");
        assertThat(browser.find("#inspector").getText())
                .contains(
                        "DELAYED", "From gateway to alice", "Arrived after", "set bag 2 coin 3", "bag at this moment");
        assertThat(browser.texts("tbody tr")).containsExactly("coin 3 3 absent absent");

        clickInChart("it.event.fate === 'lost'");
        assertThat(browser.find("#inspector").getText()).contains("LOST", "Never arrived: partition");
    }

    @Test
    void faultsAreBandsAndAuthorityIsShown() throws IOException {
        open("lost", TimelineTest::bobMissesAWrite);

        assertThat(browser.run("return page.chart.targets.filter(it => it.box).map(it => it.event.text).join()"))
                .asString()
                .contains("paused", "gateway", "bob");
        assertThat(browser.run("return page.run.tenures.get('chest').map(it => page.run.lanes[it.lane])"))
                .isEqualTo(List.of("server"));
    }

    @Test
    void filtersNarrowByEntityKeyAndNodeAndEscapeClearsThem() throws IOException {
        open("lost", TimelineTest::bobMissesAWrite);
        String all = browser.find("#count").getText();

        browser.find("#entity option:nth-child(2)").click();
        browser.run("page.select(page.events.findLast(it => it.kind === 'apply'))");
        assertThat(applies())
                .containsExactly("gateway bag v1.2: coin = 3", "bob bag v1.2: coin = 3", "alice bag v1.2: coin = 3");

        browser.find("#entity option:nth-child(3)").click();
        browser.find("#key").sendKeys("ore");
        browser.find("#node option:last-child").click();
        assertThat(applies()).containsExactly("bob chest v1.1: ore = 5");

        browser.actions().sendKeys(Keys.ESCAPE).perform();
        assertThat(browser.find("#count").getText()).isEqualTo(all);
    }

    @Test
    void theKeyboardStepsThroughEvents() throws IOException {
        open("lost", TimelineTest::bobMissesAWrite);

        browser.actions()
                .keyDown(Keys.SHIFT)
                .sendKeys(Keys.ARROW_LEFT)
                .keyUp(Keys.SHIFT)
                .perform();
        assertThat(browser.texts(SELECTED).get(0)).contains("bob FAULT bob cannot reach gateway");

        browser.actions().sendKeys(Keys.HOME, Keys.ARROW_RIGHT).perform();
        assertThat(browser.texts(SELECTED)).containsExactly("0.0000s server COPY began a copy of bag");

        browser.actions().sendKeys("f").perform();
        assertThat(browser.texts(SELECTED).get(0)).contains("FAILURE");
    }

    @Test
    void aLongWaitIsSqueezedUnlessTimeIsToScale() throws IOException {
        open("lost", TimelineTest::bobMissesAWrite);
        String widthOfTheWrites =
                "page.chart.frame(0, page.run.end); return Math.round(page.chart.x(2e8) - page.chart.x(0))";
        assertThat((Long) browser.run(widthOfTheWrites)).isGreaterThan(600);

        browser.find("#to-scale").click();

        assertThat((Long) browser.run(widthOfTheWrites)).isLessThan(5);
    }

    @Test
    void theThemeChangesBothThePageAndTheChart() throws IOException {
        open("lost", TimelineTest::bobMissesAWrite);
        String colors = "return [getComputedStyle(document.body).backgroundColor,"
                + " page.chart.canvas.getContext('2d').getImageData(1, 1, 1, 1).data.join()]";
        List<?> before = (List<?>) browser.run(colors);

        browser.find("#theme").click();

        List<?> after = (List<?>) browser.run(colors);
        assertThat(after.get(0)).isNotEqualTo(before.get(0));
        assertThat(after.get(1)).isNotEqualTo(before.get(1));
    }

    @Test
    void aRunsTextStaysText() throws IOException {
        String value = "<img src=x onerror=\"window.broken=1\"><!-- {{script}} \u2028 \uD83D\uDC8E";

        open("markup", sim -> {
            Relay relay = new Relay(sim, "<b>");
            sim.isolate(sim.host("bob"));
            relay.put("<b>", "</script>", value);
        });

        assertThat(browser.texts("tbody th")).containsExactly("</script>");
        assertThat(browser.run("return document.querySelector('td').textContent"))
                .isEqualTo(value);
        assertThat(browser.run("return [window.broken, document.querySelector('img, b')].some(Boolean)"))
                .isEqualTo(false);
    }

    @Test
    void itServesARunWithNoReplicationAndShowsItsLog() throws IOException {
        open("plain", sim -> {
            sim.host("server")
                    .schedule(
                            ofMillis(250), () -> LoggerFactory.getLogger("shop").warn("out of stock"));
            sim.runFor(ofMillis(300));
            throw new AssertionError("nothing was sold");
        });

        assertThat(browser.texts(".row"))
                .hasSize(2)
                .first()
                .asString()
                .contains("0.2500s server WARNING", "out of stock");
        assertThat(browser.find("#headline").getText()).isEqualTo("nothing was sold");
        assertThat(browser.find("#entity").isDisplayed()).isFalse();
    }

    @Test
    void aHundredThousandEventsMakeOnlyAScreenfulOfRowsAndMarks() throws IOException {
        open("large", 100 * Recorder.BYTES, sim -> manyWrites(sim, 12_600));

        browser.actions().sendKeys("0", Keys.PAGE_UP).perform();

        assertThat((Long) browser.run("return page.events.length")).isGreaterThan(100_000);
        assertThat((Long) browser.run("return page.chart.targets.length")).isBetween(100L, 5_000L);
        assertThat(browser.texts(".row")).hasSizeBetween(5, 60);
        assertThat(browser.texts(SELECTED)).hasSize(1);
    }

    @Test
    void aRunOverTheLimitSaysWhatItLacksAndStillKnowsTheStateAtTheFailure() throws IOException {
        open("cut", 20_000, sim -> manyWrites(sim, 400));

        assertThat(browser.find("#gaps").getText()).containsPattern("leaves out [0-9,]+ events from before 19\\.");
        assertThat(browser.texts("tbody tr")).hasSize(17).contains("slot0 384 384 384 384");
        assertThat(browser.texts("td.differs")).containsExactly("absent");

        browser.actions().sendKeys(Keys.HOME).perform();
        assertThat(browser.find("#inspector").getText()).contains("The state of chest was not kept before 19.");
    }

    private static void bobMissesAWrite(Simulation sim) {
        Relay relay = new Relay(sim, "chest", "bag");
        Host gateway = sim.host("gateway");
        relay.put("chest", "ore", "5");
        Link toAlice = sim.link(gateway, sim.host("alice"));
        toAlice.hold();
        relay.put("bag", "coin", "3");
        toAlice.release();
        sim.host("alice").pause();
        relay.put("chest", "gem", "1");
        sim.host("alice").resume();
        sim.partition(gateway, sim.host("bob"));
        relay.put("chest", "ore", "6");
    }

    private static void manyWrites(Simulation sim, int count) {
        Relay relay = new Relay(sim, "chest");
        for (int i = 0; i < count; i++) {
            relay.put("chest", "slot" + i % 16, String.valueOf(i));
        }
        sim.isolate(sim.host("bob"));
        relay.put("chest", "ore", "6");
    }

    private static List<String> applies() {
        return browser.texts(".row:has(.apply)").stream()
                .map(row -> row.replaceFirst("^\\S+ ", "").replace(" APPLY", ""))
                .toList();
    }

    /** Clicks, with the real pointer, two thirds along the first line in the chart that passes a test. */
    private static void clickInChart(String test) {
        List<?> point =
                (List<?>) browser.run("const [x1, y1, x2, y2] = page.chart.targets.find(it => " + test + ").line;"
                        + "const top = page.chart.canvas.getBoundingClientRect().top;"
                        + "return [(x1 + 2 * x2) / 3, top + (y1 + 2 * y2) / 3].map(Math.round)");
        browser.actions()
                .moveToLocation(((Number) point.get(0)).intValue(), ((Number) point.get(1)).intValue())
                .click()
                .perform();
    }

    private static void open(String name, Trial.Body body) throws IOException {
        open(name, Recorder.BYTES, body);
    }

    private static void open(String name, long mostBytes, Trial.Body body) throws IOException {
        Recorder[] recorder = new Recorder[1];
        Failure failure = Runs.run(sim -> {
                    recorder[0] = new Recorder(Run.of(sim).world().trace(), mostBytes, false);
                    body.run(sim);
                })
                .failure();
        Path page = Path.of("target", "timelines", name + ".html").toAbsolutePath();
        RecordedRun run = recorder[0].finish(failure.time(), "fails");
        new Timeline(run, failure.time(), "TimelineTest." + name, "Seed 1", failure.cause()).writeTo(page);
        browser.open(page);
    }
}

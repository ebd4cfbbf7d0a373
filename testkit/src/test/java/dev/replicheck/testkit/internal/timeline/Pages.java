package dev.replicheck.testkit.internal.timeline;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.Link;
import dev.replicheck.simnet.internal.trace.Trace;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.invariant.Runs;
import dev.replicheck.testkit.internal.recording.RecordedRun;
import dev.replicheck.testkit.internal.recording.StepNote;
import dev.replicheck.testkit.internal.run.Failure;
import dev.replicheck.testkit.internal.run.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the page's tests share, among it one browser. The pages stay in {@code target/timelines}, to be looked at. */
abstract class Pages {
    static final String SELECTED = ".row[aria-selected=true]";

    static Browser browser;

    @RegisterExtension
    static final BeforeAllCallback ONE_BROWSER = context -> browser = Browser.of(context);

    @BeforeEach
    void onALaptop() {
        browser.resize(1440, 900);
    }

    @AfterEach
    void thePageRaisedNoErrorAndLoadedNothing() {
        assertThat(browser.errors()).isEmpty();
        assertThat(browser.run("return performance.getEntriesByType('resource').length"))
                .isEqualTo(0L);
    }

    static Path open(String name, Trial.Body body) throws IOException {
        Path page = write(name, body);
        browser.open(page);
        return page;
    }

    static Path write(String name, Trial.Body body) throws IOException {
        Outcome outcome = Runs.run(body);
        return write(name, outcome.recording(), outcome.failure());
    }

    static Path write(String name, RecordedRun run, Failure failure) throws IOException {
        Path page = Path.of("target", "timelines", name + ".html").toAbsolutePath();
        new Timeline(run, failure.time(), "TimelineTest." + name, "Seed 1", failure.cause()).writeTo(page);
        return page;
    }

    static Trace traceOf(Simulation sim) {
        return Run.of(sim).world().trace();
    }

    /** Notes a step as an exploration does. */
    static void step(Simulation sim, String source, String text) {
        traceOf(sim).note(null, "step", null, null, text, new StepNote(source));
    }

    static void bobMissesAWrite(Simulation sim) {
        Relay relay = new Relay(sim, "chest", "bag");
        Host gateway = sim.host("gateway");
        relay.put("chest", "ore", "5");
        Link toAlice = sim.link(gateway, sim.host("alice"));
        toAlice.hold();
        relay.put("bag", "coin", "3");
        toAlice.release();
        sim.runFor(ofMillis(0));
        sim.host("alice").pause();
        relay.put("chest", "gem", "1");
        sim.host("alice").resume();
        sim.partition(gateway, sim.host("bob"));
        relay.put("chest", "ore", "6");
    }

    /** Clicks, with the real pointer, halfway along the first arrow or mark in the chart that passes a test. */
    static void clickInChart(String test) {
        List<String> point = browser.list(
                "(({ path }) => path[Math.min(6, path.length - 1)])(page.chart.targets.find(it => " + test + "))"
                        + ".map((at, axis) => Math.round(at + page.chart.canvas.getBoundingClientRect()[axis ? 'top' : 'left']))");
        browser.actions()
                .moveToLocation(Integer.parseInt(point.get(0)), Integer.parseInt(point.get(1)))
                .click()
                .perform();
    }
}

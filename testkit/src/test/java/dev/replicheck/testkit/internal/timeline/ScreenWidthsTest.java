package dev.replicheck.testkit.internal.timeline;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.fail;

import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.invariant.Board;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Nothing is cut off, on a phone, a tablet, a small laptop or a large one. */
class ScreenWidthsTest extends Pages {
    private static final String NODE = "a-server-with-a-name-longer-than-any-gutter";
    private static final String STEP = "hand over the guild's second strongbox from worker-1 to worker-2";

    /** Whatever holds more than it shows, or sticks out of the window, unless it is in a box that the user can scroll. */
    private static final String CUT_OFF = """
            [...document.querySelectorAll('header *, nav *, #legend *, .row, .row *, #inspector *, #history summary')]
                .filter(it => it.checkVisibility() && !it.closest('.scroller, select'))
                .filter(it => it.scrollWidth > it.clientWidth + 1 && it.clientWidth > 0
                    || it.getBoundingClientRect().right > document.documentElement.clientWidth + 1)
                .map(it => it.outerHTML)""";

    @Test
    void theHeadingTheRowsAndTheLabelsAreWhole() throws IOException {
        Path page = write("long-words", sim -> {
            for (int i = 0; i < 30; i++) {
                traceOf(sim).note(NODE, "log", null, null, "line " + i + " " + "of the log ".repeat(i % 9), null);
            }
            step(sim, "hand over", STEP);
            new Board(sim, NODE).gain(Version.of(1, 0), Map.of("k".repeat(70), 1));
            sim.runFor(ofMillis(10));
            fail("the strongbox " + "x".repeat(60)
                    + " holds less than was put into it:\n  and the rest of the message says so");
        });

        for (int width : new int[] {390, 820, 1024, 1440}) {
            browser.resize(width, 800);
            browser.open(page);

            assertThat(browser.list(CUT_OFF)).as("at %d px", width).isEmpty();
            assertThat(browser.text("h1")).endsWith("holds less than was put into it");
            assertThat(isWithin(
                            "[...document.querySelectorAll('pre')].find(it => it.checkVisibility())",
                            "{top: 0, bottom: innerHeight}"))
                    .as("the rest of the message is on the first screen")
                    .isTrue();
            assertThat(browser.list("page.chart.laneNames.map(lines => lines.join(''))"))
                    .contains(NODE);
            assertThat(
                            browser.list(
                                    "page.chart.labels.filter(it => it.left >= page.chart.gutter && it.right <= page.chart.width"
                                            + " && it.top >= AXIS && it.bottom <= page.chart.height).map(it => it.lines.join('').replaceAll(' ', ''))"))
                    .hasSameSizeAs(browser.list("page.chart.labels.map(it => it.text)"))
                    .contains(STEP.replace(" ", ""), "thetestfails");
            for (Keys key : List.of(Keys.END, Keys.PAGE_UP, Keys.HOME, Keys.PAGE_DOWN)) {
                browser.find("#list").sendKeys(key);
                assertThat(isWithin(
                                "document.querySelector('" + SELECTED + "')", "byId('list').getBoundingClientRect()"))
                        .as("the selected row after %s at %d px", key.name(), width)
                        .isTrue();
            }
        }
    }

    @Test
    void aPhoneOpensOnTheBarThatNoOrderExplains() throws IOException {
        browser.resize(390, 800);
        open("history", HistoryBarsTest::aStaleRead);

        assertThat(browser.list(CUT_OFF)).isEmpty();
        assertThat(
                        browser.run(
                                "const { left, right } = document.querySelector('.culprit span').getBoundingClientRect();"
                                        + "return left >= document.querySelector('.client').offsetWidth && right <= innerWidth"))
                .isEqualTo(true);
    }

    private static boolean isWithin(String element, String bounds) {
        return (Boolean) browser.run("const it = " + element + ".getBoundingClientRect(), bounds = " + bounds
                + "; return it.top >= bounds.top - 1 && it.bottom <= bounds.bottom + 1");
    }
}

package dev.replicheck.testkit.internal.timeline;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.fail;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.slf4j.LoggerFactory;

/** A small failure, as a user first meets it. */
class TimelineTest extends Pages {
    @Test
    void itOpensOnTheFailureWithTheDifferenceMarked() throws IOException {
        open("lost", Pages::bobMissesAWrite);

        assertThat(browser.texts(SELECTED)).singleElement().asString().contains("bob FAILURE I2 (convergence)");
        assertThat(browser.texts("thead th"))
                .containsExactly("Key", "server authority v1.4", "bob v1.3", "gateway v1.4", "alice v1.4");
        assertThat(browser.texts("tbody tr")).containsExactly("ore 6 5 6 6", "gem 1 1 1 1");
        assertThat(browser.texts("td.differs")).containsExactly("5");
        assertThat(browser.find("#inspector").getText()).contains("The story of ore in chest");
    }

    @Test
    void clickingAnArrowShowsTheMessageItsFateAndTheStateThen() throws IOException {
        open("lost", Pages::bobMissesAWrite);

        clickInChart("it.event.why === 'held'");
        assertThat(browser.find("#inspector").getText())
                .contains(
                        "DELAYED",
                        "From gateway to alice",
                        "Arrived at 0.100000s, after 40 ms: held",
                        "set bag 2 coin 3",
                        "bag at this moment");
        assertThat(browser.texts("tbody tr")).containsExactly("coin 3 absent absent 3");

        clickInChart("it.event.fate === 'lost'");
        assertThat(browser.find("#inspector").getText()).contains("LOST", "Lost at 0.160000s: partition");
    }

    @Test
    void faultsAreBandsAndAuthorityIsShown() throws IOException {
        open("lost", Pages::bobMissesAWrite);

        assertThat(browser.run("return page.chart.targets.filter(it => it.box).map(it => it.event.text).join()"))
                .asString()
                .contains("paused", "gateway", "bob");
        assertThat(browser.run("return page.run.tenures.get('chest').map(it => page.run.lanes[it.lane])"))
                .isEqualTo(List.of("server"));
    }

    @Test
    void filtersNarrowByEntityKeyAndNodeAndEscapeClearsThem() throws IOException {
        open("lost", Pages::bobMissesAWrite);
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
        open("lost", Pages::bobMissesAWrite);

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
        open("lost", Pages::bobMissesAWrite);
        String widthOfTheWrites =
                "page.chart.frame(0, page.run.end); return Math.round(page.chart.x(2e8) - page.chart.x(0))";
        assertThat((Long) browser.run(widthOfTheWrites)).isGreaterThan(600);

        browser.find("#to-scale").click();

        assertThat((Long) browser.run(widthOfTheWrites)).isLessThan(5);
    }

    @Test
    void theThemeChangesBothThePageAndTheChart() throws IOException {
        open("lost", Pages::bobMissesAWrite);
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
    void aTypoInAFilterKeepsTheSelectionAndTheView() throws IOException {
        open("lost", Pages::bobMissesAWrite);
        clickInChart("it.event.fate === 'lost'");
        browser.press("+");
        String selected = browser.text(SELECTED);
        String view = "[page.chart.from, page.chart.until].map(Math.round)";
        List<String> before = browser.list(view);

        for (String field : List.of("#key", "#search")) {
            browser.find(field).sendKeys("orx");
            assertThat(browser.text("#count")).containsAnyOf("No key matches “orx”", "Nothing matches");
            assertThat(browser.text("#inspector")).contains("set chest 4 ore 6", "The filters hide this event");

            browser.find(field).sendKeys(Keys.BACK_SPACE, Keys.BACK_SPACE, Keys.BACK_SPACE);
            assertThat(browser.text(SELECTED)).isEqualTo(selected);
            assertThat(browser.list(view)).isEqualTo(before);
        }
    }

    @Test
    void afterBackOrAReloadTheFiltersThatAreShownAreApplied() throws IOException {
        Path elsewhere = open("elsewhere", sim -> fail("another failure"));
        open("lost", Pages::bobMissesAWrite);
        browser.find("#entity option:nth-child(3)").click();
        browser.find("#node option:last-child").click();
        browser.find("#key").sendKeys("ore");
        browser.find("#search").sendKeys("v1.1");
        browser.find(".row:has(.apply)").click();
        List<String> rows = browser.texts(".row");

        browser.open(elsewhere);
        browser.back();

        assertThat(browser.list("['entity', 'node', 'key', 'search'].map(id => byId(id).value)"))
                .containsExactly("1", "4", "ore", "v1.1");
        assertThat(browser.texts(".row")).hasSize(2).isEqualTo(rows);
        assertThat(browser.text(SELECTED)).contains("bob APPLY");
        browser.reload();
        assertThat(browser.texts(".row")).isEqualTo(rows);
    }

    @Test
    void aReloadAfterAnotherFailureOverwroteThePageOpensOnThatOne() throws IOException {
        open("overwritten", Pages::bobMissesAWrite);
        browser.find("#search").sendKeys("coin", Keys.ENTER);

        write("overwritten", sim -> fail("another failure"));
        browser.reload();

        assertThat(browser.text(SELECTED)).contains("another failure");
        assertThat(browser.list("[byId('search').value]")).containsExactly("");
    }

    @Test
    void searchFindsWordsInAnyOrderAndCaseAndEnterGoesToEachMatch() throws IOException {
        open("lost", Pages::bobMissesAWrite);

        browser.press("/", "PARTITION ore");
        assertThat(browser.texts(".row .kind")).containsExactly("LOST", "FAILURE");

        browser.press(Keys.ESCAPE, "/", "write ore", Keys.ENTER);
        assertThat(browser.text(SELECTED)).endsWith("chest.ore = 5");
        browser.press(Keys.ENTER);
        assertThat(browser.text(SELECTED)).endsWith("chest.ore = 6");
    }

    @Test
    void kindsCanBeHidden() throws IOException {
        open("lost", Pages::bobMissesAWrite);

        browser.find("#kinds summary").click();
        browser.find("#kinds [value=message]").click();
        browser.find("#kinds [value=fault]").click();

        assertThat(browser.text("#kinds summary")).isEqualTo("Kinds (2 hidden)");
        assertThat(browser.texts(".row .kind")).contains("APPLY").doesNotContain("MESSAGE", "LOST", "FAULT");
        assertThat(browser.list("page.chart.targets.map(it => it.event.kind)"))
                .contains("apply")
                .doesNotContain("message", "fault");
    }

    @Test
    void theNextAndThePreviousFaultAreOneKeyAway() throws IOException {
        open("lost", Pages::bobMissesAWrite);

        browser.press("p");
        assertThat(browser.text(SELECTED)).contains("FAULT bob cannot reach gateway");
        browser.find("#next-fault").click();
        assertThat(browser.text(SELECTED)).contains("0.0500s gateway FAULT");
        browser.press("n");
        assertThat(browser.text(SELECTED)).endsWith("FAULT alice is paused until 0.1500s");
    }

    private static List<String> applies() {
        return browser.texts(".row:has(.apply)").stream()
                .map(row -> row.replaceFirst("^\\S+ ", "").replace(" APPLY", ""))
                .toList();
    }
}

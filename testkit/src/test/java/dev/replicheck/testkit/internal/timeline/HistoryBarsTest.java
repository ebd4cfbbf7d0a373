package dev.replicheck.testkit.internal.timeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.fail;

import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.internal.recording.RecordedHistory;
import dev.replicheck.testkit.internal.recording.RecordedHistory.Bar;
import dev.replicheck.testkit.internal.recording.RecordedHistory.End;
import dev.replicheck.testkit.internal.recording.RecordedHistory.Point;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** A history is drawn as bars for each client. All of this one happens at one instant, so only order sets them apart. */
class HistoryBarsTest extends Pages {
    static void aStaleRead(Simulation sim) {
        List<Bar> bars = List.of(
                bar("ann", "x", "write(1)", null, End.ANSWERED, 0, 2),
                bar("bob", "x", "read", "<i>0</i>", End.ANSWERED, 1, 3),
                bar("cy", "x", "write(2)", null, End.UNKNOWN, 4, -1),
                bar("ann", "y", "write(9)", null, End.ANSWERED, 5, 6),
                bar("ann", "x", "write(3)", null, End.NO_EFFECT, 7, 11),
                bar("ann", "x", "read", "1", End.ANSWERED, 8, 10),
                new Bar("bob", "x", "read", "0", End.ANSWERED, new Point(0, 9), new Point(0, 12), true));
        ((RecordedHistory.Source) () -> new RecordedHistory("prices", bars, 40, "1 or 2")).noteIn(traceOf(sim));
        fail("prices is not linearizable");
    }

    private static Bar bar(String client, String key, String text, String answer, End end, int called, int returned) {
        return new Bar(
                client,
                key,
                text,
                answer,
                end,
                new Point(0, called),
                returned < 0 ? null : new Point(0, returned),
                false);
    }

    @Test
    void theAnswerThatNoOrderExplainsIsMarkedWithWhatTheModelAllowed() throws IOException {
        open("history", HistoryBarsTest::aStaleRead);

        assertThat(browser.text("#history summary"))
                .contains("History of prices: 6 operations on x", "1 more on other keys", "40 more not kept");
        assertThat(browser.texts(".client")).containsExactly("ann", "bob", "cy");
        assertThat(browser.text(".culprit")).isEqualTo("read → 0 No order explains this. The model allowed: 1 or 2");
        assertThat(browser.texts("#history .operation"))
                .contains("read → <i>0</i>", "write(2) → unknown", "write(3) → no effect");
        assertThat(browser.text("#inspector"))
                .contains("2 operations may have come before or after it", "cy: write(2) → unknown", "ann: read → 1");
    }

    @Test
    void barsBeginAndEndInTheOrderOfCallsAndAnswersAndNoneCoversAnother() throws IOException {
        open("history", HistoryBarsTest::aStaleRead);
        String boxes =
                "[...page.history.bars].map(([it, bar]) => Object.assign(bar.getBoundingClientRect().toJSON(), it))";

        assertThat(browser.list(boxes + ".flatMap(it => [[it.left, it.called], [it.right, it.returned ?? 'open']])"
                        + ".sort((a, b) => a[0] - b[0]).map(it => it[1])"))
                .containsExactly("0", "1", "2", "3", "4", "7", "8", "9", "10", "11", "12", "open");
        assertThat(
                        browser.list(
                                boxes + ".filter((a, i, all) => all.some(b => a !== b"
                                        + " && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)).map(it => it.text)"))
                .isEmpty();
    }

    @Test
    void barsAndRowsSelectEachOther() throws IOException {
        open("history", HistoryBarsTest::aStaleRead);

        browser.find(".operation.unknown").click();
        assertThat(browser.text(SELECTED)).endsWith("cy OPERATION write(2) → unknown");
        assertThat(browser.text("#inspector")).contains("may take effect at any later time, or never");

        browser.find("#list").sendKeys(Keys.ARROW_DOWN);
        assertThat(browser.text("#history summary")).contains("1 operation on y");
        assertThat(browser.text("#history [aria-current]")).isEqualTo("write(9)");
    }
}

package dev.replicheck.testkit.internal.timeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.fail;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.internal.invariant.Board;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The table of copies says what it compared, and no more. */
class StateTableTest extends Pages {
    private static final String VERDICT = "#inspector h3:has(+ .scroller, + .facts)";

    static final class Purse extends NetworkBehaviour {
        final NetworkMap<String, Integer> items = new NetworkMap<>();

        @VisibleTo(Audience.OWNER)
        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);
    }

    @Test
    void aKeyFilterChangesWhatIsShownButNotTheVerdict() throws IOException {
        open("seven", sim -> boards(sim, 2, 4, 1));
        String verdict = "board at this moment: 4 of 7 copies differ, in 1 of 2 keys";
        assertThat(browser.text(VERDICT)).isEqualTo(verdict);

        browser.find("#key").sendKeys("same");
        assertThat(browser.texts("tbody th")).containsExactly("same");
        assertThat(browser.text(VERDICT)).isEqualTo(verdict);
        assertThat(browser.text("#inspector")).contains("Showing 1 of 2 keys. Not shown, and different: k0.");

        browser.find("#key").sendKeys("x");
        assertThat(browser.text(VERDICT)).isEqualTo(verdict);
        assertThat(browser.text("#inspector"))
                .contains("No key here matches “samex”")
                .doesNotContain("agree");
    }

    @Test
    void keysPastTheLastRowAreStillCompared() throws IOException {
        open("many-keys", sim -> {
            Board server = boards(sim, 0, 1, 250);
            Map<String, Integer> allButTheLast = new TreeMap<>(server.map);
            allButTheLast.remove("k249");
            new Board(sim, "late").apply(1, 2, allButTheLast);
            fail("it went wrong");
        });

        browser.press(Keys.ESCAPE);

        assertThat(browser.text(VERDICT)).endsWith("2 of 3 copies differ, in 250 of 251 keys");
        assertThat(browser.text("#inspector"))
                .contains("Showing 200 of 251 keys", "different: k199, k200, k201 and 47 more");
    }

    @Test
    void moreThanTwelveCopiesShareColumnsAndEachIsNamed() throws IOException {
        open("many-copies", sim -> boards(sim, 17, 2, 1));

        assertThat(browser.text(VERDICT)).contains("2 of 20 copies differ");
        assertThat(browser.texts("thead th"))
                .containsExactly("Key", "server authority v1.2", "stale-1 and 1 more v1.1", "fresh-1 and 16 more v1.2");
        assertThat(browser.text("#inspector")).contains("stale-1, stale-2.", "fresh-16, fresh-17.");

        browser.find("#key").sendKeys("same");
        assertThat(browser.texts("thead th")).hasSize(4);
    }

    @Test
    void withNothingToCompareNothingIsSaidToAgree() throws IOException {
        open("alone", sim -> {
            Board.server(sim).write("a", 1);
            fail("it went wrong");
        });
        assertThat(browser.text(VERDICT)).endsWith("not compared, since only server holds a copy");

        open("no-authority", sim -> {
            sim.ignore(Invariant.values());
            new Board(sim, "alice").apply(1, 1, Map.of("a", 1));
            new Board(sim, "bob").apply(1, 1, Map.of("a", 2));
            fail("it went wrong");
        });
        assertThat(browser.text(VERDICT)).endsWith("not compared, since no copy has had authority");
    }

    @Test
    void ofTwoAuthoritiesTheNewerIsComparedWith() throws IOException {
        open("two-authorities", sim -> {
            sim.ignore(Invariant.values());
            Board old = Board.server(sim);
            new Board(sim, "usurper").gain(Version.of(2, 0), Map.of("a", 1));
            old.write("a", 2);
            fail("it went wrong");
        });

        assertThat(browser.texts("td.differs")).containsExactly("2");
        assertThat(browser.text("#inspector")).contains("usurper, server each claim authority");
    }

    @Test
    void aChangeThatNobodyReportedIsNotCalledAgreement() throws IOException {
        open("silent", sim -> {
            Board server = Board.server(sim).write("a", 1).publish(1, 1);
            new Board(sim, "bob").apply(1, 1, server.map).map.put("a", 2);
        });

        assertThat(browser.text(VERDICT)).endsWith("the check disputes a, though no recorded value differs");
    }

    @Test
    void aHiddenFieldIsNotComparedAndAnEmptyMapHasARow() throws IOException {
        open("hidden", sim -> {
            Cluster cluster =
                    Cluster.of(Game.of(Purse.class)).players("alice", "bob").start(sim);
            Replicas<Purse> purse = cluster.spawn(Spawn.of("purse", Purse.class).owner("alice"));
            purse.onAuthority(it -> it.gold.set(7));
            cluster.settle();
            fail("it went wrong");
        });

        assertThat(browser.text(VERDICT)).endsWith("all 3 copies agree in what each may see");
        assertThat(browser.texts("tbody tr")).contains("gold 7 7 hidden, holds 0", "items empty empty empty");
        assertThat(browser.texts("td.differs")).isEmpty();
        assertThat(browser.text("#inspector")).contains("A hidden field is not compared.");
    }

    @Test
    void anEmptyMapOfAnotherLayerHasARow() throws IOException {
        open("empty", sim -> {
            new Relay(sim, "chest");
            fail("it went wrong");
        });

        assertThat(browser.text(VERDICT)).endsWith("all 4 copies are empty");
        assertThat(browser.texts("tbody tr")).containsExactly("no keys empty empty empty empty");
    }

    @Test
    void theKeyboardReachesTheTableAndScrollsItBothWays() throws IOException {
        open("wide", sim -> boards(sim, 6, 5, 60));
        String failure = browser.text(SELECTED);

        browser.find("#list").sendKeys(Keys.TAB, Keys.TAB, Keys.TAB);
        browser.press(Keys.ARROW_RIGHT);
        browser.await(
                "document.activeElement.matches('.scroller:has(table)') && document.activeElement.scrollLeft > 0");
        browser.press(Keys.ARROW_DOWN);
        browser.await("document.activeElement.scrollTop > 0");

        assertThat(browser.text(SELECTED)).isEqualTo(failure);
    }

    /** A server whose first version has the key "same", and whose second, which the stale copies miss, adds others. */
    private static Board boards(Simulation sim, int fresh, int stale, int addedKeys) {
        Board server = Board.server(sim).write("same", 1).publish(1, 1);
        for (int i = 1; i <= stale; i++) {
            new Board(sim, "stale-" + i).apply(1, 1, server.map);
        }
        IntStream.range(0, addedKeys).forEach(i -> server.write("k" + i, i));
        server.publish(1, 2);
        for (int i = 1; i <= fresh; i++) {
            new Board(sim, "fresh-" + i).apply(1, 2, server.map);
        }
        return server;
    }
}

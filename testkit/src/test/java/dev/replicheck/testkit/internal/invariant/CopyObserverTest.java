package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.internal.invariant.Runs.assertPasses;
import static dev.replicheck.testkit.internal.invariant.Runs.breachOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.CopyObserver;
import dev.replicheck.testkit.check.Version;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class CopyObserverTest {
    @Test
    @Tag("I6")
    void aChangeThatWasNeverReportedIsFoundAtTheEnd() {
        assertThat(breachOf("I6", sim -> Board.server(sim).write("a", 1).map.put("a", 2)))
                .contains("board changed on server with no write or apply", "a is 2 but was last set to 1");
    }

    @Test
    @Tag("I6")
    void aByteArrayChangedInPlaceIsFound() {
        String message = breachOf("I6", sim -> {
            byte[] blob = {1};
            CopyObserver.of(sim, sim.host("server"), "blobs", Map.of("k", blob)).gained(Version.of(1, 0));
            blob[0] = 2;
        });

        assertThat(message).endsWith("k is 0x02 but was last set to 0x01");
    }

    @Test
    void anArrayIsRefusedAsAKey() {
        var outcome = Runs.run(sim -> CopyObserver.of(sim, sim.host("server"), "blobs", Map.of(new byte[1], 1)));

        assertThat(outcome.failure().message()).contains("A key of blobs is an array. Keys need a value-based equals");
    }

    @Test
    void aRestartedHostMustMakeANewObserver() {
        Consumer<Simulation> goesOnWithTheOldOne = sim -> {
            Board server = Board.server(sim);
            sim.host("server").restart();
            server.write("a", 1);
        };

        assertThat(Runs.run(goesOnWithTheOldOne::accept).failure().message())
                .contains("server reported changes of board to an observer from before its crash");
        assertPasses(sim -> {
            goesOnWithTheOldOne.accept(sim);
            CopyObserver.of(sim, sim.host("server"), "board", Map.of()).gained(new Version(2, 2, 0));
        });
    }

    @Test
    void aDeletedMapsNameCanBeUsedAgain() {
        assertPasses(sim -> {
            Board.server(sim).gain(Version.of(5, 0), Map.of()).observer.dropped();
            Board.server(sim).write("a", 1);
        });
    }

    @Test
    @Tag("I3")
    void anEventMayComeBeforeItsChangeIsReportedAndIsStillChecked() {
        BiConsumer<Simulation, Integer> twoWrites = (sim, claimedOldValue) -> {
            Board server = Board.server(sim);
            server.map.put("a", 1);
            server.observer.raised("a", null, 1);
            server.observer.wrote("a");
            server.map.put("a", 2);
            server.observer.raised("a", claimedOldValue, 2);
            server.observer.wrote("a");
        };

        assertPasses(sim -> twoWrites.accept(sim, 1));
        assertThat(breachOf("I3", sim -> twoWrites.accept(sim, 7))).contains("its listeners last knew it as 1");
    }
}

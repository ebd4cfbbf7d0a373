package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.internal.invariant.Runs.assertPasses;
import static dev.replicheck.testkit.internal.invariant.Runs.breachOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.CopyObserver;
import dev.replicheck.testkit.check.Version;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("I1")
class PublishedStatesTest {
    @Test
    void aProxyMayLagAndSkipVersions() {
        assertPasses(sim -> {
            Board server = Board.server(sim).write("a", 1).publish(1, 1);
            server.write("a", 2).write("b", 1).publish(1, 2);
            server.write("b", null).publish(1, 3).write("a", 1).publish(1, 4);

            new Board(sim, "bob")
                    .apply(1, 1, Map.of("a", 1))
                    .apply(1, 2, Map.of("a", 2, "b", 1))
                    .apply(1, 4, Map.of("a", 1));
        });
    }

    @Test
    void aMissedDeltaIsFoundInAKeyThatTheProxyNeverTouched() {
        String message = breachOf("I1", sim -> {
            Board server = Board.server(sim).publish(1, 1);
            Board bob = new Board(sim, "bob").apply(1, 1, Map.of());
            server.write("a", 1)
                    .publish(1, 2)
                    .write("b", 2)
                    .publish(1, 3)
                    .write("a", 5)
                    .publish(1, 4);

            bob.map.put("b", 2);
            bob.observer.applied(Version.of(1, 3), List.of("b"));
        });

        assertThat(message).isEqualTo("""
                I1 (published states): bob applied board v1.3, but holds another state:
                  a is absent but was published as 1""");
    }

    @Test
    void aWriteThatWasNotPublishedMayNotShowOnAProxy() {
        String message = breachOf("I1", sim -> {
            Board server = Board.server(sim).publish(1, 1);
            Board bob = new Board(sim, "bob").apply(1, 1, Map.of());
            server.write("a", 1).publish(1, 2).write("a", 2);

            bob.apply(1, 2, Map.of("a", 2));
        });

        assertThat(message).contains("a is 2 but was published as 1");
    }

    @Test
    void aStrayChangeIsFoundBesideTheRightOnes() {
        String message = breachOf("I1", sim -> {
            Board server = Board.server(sim).write("a", 1).write("b", 1).publish(1, 1);
            Board bob = new Board(sim, "bob").apply(1, 1, server.map);
            server.write("a", 2).publish(1, 2);

            bob.apply(1, 2, Map.of("a", 2, "b", 7));
        });

        assertThat(message).endsWith("b is 7 but was published as 1");
    }

    @Test
    void aProxyMayNotGoBack() {
        String message = breachOf("I1", sim -> {
            Board.server(sim).write("a", 1).publish(1, 1).write("a", 2).publish(1, 2);
            new Board(sim, "bob").apply(1, 2, Map.of("a", 2)).apply(1, 1, Map.of("a", 1));
        });

        assertThat(message).endsWith("bob's copy of board went back from v1.2 to v1.1");
    }

    @Test
    void aProxyMayNotMakeUpAVersion() {
        String message = breachOf("I1", sim -> {
            Board.server(sim).publish(1, 1);
            new Board(sim, "bob").apply(1, 2, Map.of());
        });

        assertThat(message).endsWith("bob applied board v1.2, which no authority published");
    }

    @Test
    void oneVersionMayNotNameTwoStates() {
        assertPasses(sim -> Board.server(sim).write("a", 1).publish(1, 1).publish(1, 1));

        assertThat(breachOf(
                        "I1",
                        sim -> Board.server(sim).publish(1, 1).write("a", 1).publish(1, 1)))
                .contains("server published board v1.1 again, with another state");
    }

    @Test
    void aProxyHundredsOfVersionsBehindIsStillChecked() {
        assertThat(breachOf("I1", sim -> lagging(sim, 900).apply(1, 2, Map.of("a", 3))))
                .contains("a is 3 but was published as 2");
    }

    @Test
    void aProxyBehindAllThatIsKeptRaisesNoAlarmAndIsCheckedOnceItCatchesUp() {
        String message = breachOf(
                "I1",
                sim -> lagging(sim, 3000)
                        .apply(1, 2, Map.of("a", 2, "stray", 0))
                        .apply(1, 3000, Map.of("a", 3000, "stray", 0)));

        assertThat(message).contains("v1.3000", "stray is 0 but was published as absent");
    }

    @Test
    void byteArraysAreComparedByContent() {
        assertPasses(sim -> {
            var server = CopyObserver.of(sim, sim.host("server"), "blobs", Map.of("k", new byte[] {1}));
            server.gained(Version.of(1, 0));
            server.published(Version.of(1, 1));
            CopyObserver.of(sim, sim.host("bob"), "blobs", Map.of("k", new byte[] {1}))
                    .applied(Version.of(1, 1));
        });
    }

    private static Board lagging(Simulation sim, int versions) {
        Board server = Board.server(sim).write("a", 1).publish(1, 1);
        Board bob = new Board(sim, "bob").apply(1, 1, Map.of("a", 1));
        for (int i = 2; i <= versions; i++) {
            server.write("a", i).publish(1, i);
        }
        return bob;
    }

    @Test
    void aProxyThatStartsFarBehindIsCompared() {
        String message = breachOf("I1", sim -> {
            Board server = Board.server(sim);
            Board bob = new Board(sim, "bob");
            for (int i = 1; i <= 200; i++) {
                server.write("a", i).publish(1, i);
            }
            bob.apply(1, 1, Map.of("a", -1));
        });

        assertThat(message).contains("a is -1 but was published as 1");
    }
}

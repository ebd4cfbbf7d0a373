package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.internal.invariant.Runs.assertPasses;
import static dev.replicheck.testkit.internal.invariant.Runs.breachOf;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("I2")
class ConvergenceTest {
    @Test
    void aDivergenceShowsTheKeysThatDifferOnEachCopy() {
        String message = breachOf("I2", sim -> {
            Board server = Board.server(sim).write("a", 1).write("same", 0).publish(1, 1);
            server.write("a", null).write("b", 2).publish(1, 2);
            new Board(sim, "alice").apply(1, 2, server.map);
            new Board(sim, "bob").apply(1, 1, Map.of("a", 1, "same", 0));
            new Board(sim, "carol");
        });

        assertThat(message).endsWith("""
                  board has not converged on what server holds at v1.2:
                    on bob, at v1.1
                      a is 1 but should be absent
                      b is absent but should be 2
                    on carol, which has applied nothing
                      b is absent but should be 2
                      same is absent but should be 0\
                """);
    }

    @Test
    void aCopyAtTheLastVersionIsComparedIfItWasEverWrong() {
        String message = breachOf("I2", sim -> {
            sim.ignore(Invariant.PUBLISHED_STATES);
            Board server = Board.server(sim).write("a", 1).publish(1, 1);
            Board bob = new Board(sim, "bob").apply(1, 1, Map.of("a", 7));
            server.write("b", 2).publish(1, 2);
            bob.apply(1, 2, Map.of("a", 7, "b", 2));
        });

        assertThat(message).endsWith("a is 7 but should be 1");
    }

    @Test
    void anAuthorityAtTheLastVersionIsComparedIfItIsWrong() {
        String message = breachOf("I2", sim -> {
            sim.ignore(Invariant.PUBLISHED_STATES);
            Board server = Board.server(sim).write("a", 1).publish(1, 1);
            new Board(sim, "bob").apply(1, 1, server.map);
            server.apply(1, 1, Map.of("a", 7));
        });

        assertThat(message).endsWith("a is 1 but should be 7");
    }

    @Test
    void settlingWaitsForALateCopy() {
        assertPasses(sim -> {
            Board server = Board.server(sim).write("a", 1).publish(1, 1);
            Board bob = new Board(sim, "bob");
            sim.host("bob").schedule(ofSeconds(3), () -> bob.apply(1, 1, server.map));

            sim.settle();

            assertThat(sim.now()).isBetween(ofSeconds(3), ofSeconds(4));
        });
    }

    @Test
    void aCopyOnACrashedHostNoLongerCounts() {
        assertPasses(sim -> {
            Board.server(sim).write("a", 1).publish(1, 1);
            new Board(sim, "bob");
            sim.host("bob").crash();
        });
    }

    @Test
    void aDeletedMapMustGoEverywhere() {
        String message = breachOf("I2", sim -> {
            Board server = Board.server(sim).publish(1, 1);
            new Board(sim, "bob").apply(1, 1, Map.of());
            server.observer.dropped();
        });

        assertThat(message).endsWith("board was despawned, and is still held by bob");
    }

    @Test
    void aMapThatNeverRestsSettlesWhileItsCopiesFollow() {
        Runs.assertPasses(sim -> keepWriting(sim, Long.MAX_VALUE));
    }

    @Test
    void aCopyThatStopsFollowingAMapThatNeverRestsIsNamed() {
        assertThat(breachOf("I2", sim -> keepWriting(sim, 20)))
                .contains("board keeps changing, and is no longer followed by client");
    }

    /** The client is always one version behind, up to the last one that it applies. */
    private static void keepWriting(Simulation sim, long lastApplied) {
        Board server = Board.server(sim).write("n", 1).publish(1, 1);
        Board client = new Board(sim, "client");
        sim.host("server").every(Duration.ofMillis(100), () -> {
            int held = server.map.get("n");
            server.write("n", held + 1).publish(1, held + 1);
            if (held <= lastApplied) {
                client.apply(1, held, Map.of("n", held));
            }
        });
    }
}

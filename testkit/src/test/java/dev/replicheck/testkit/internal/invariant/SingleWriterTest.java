package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.internal.invariant.Runs.breachOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.check.Version;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("I4")
class SingleWriterTest {
    @Test
    void anOldAuthorityMayNotWriteOnceAHigherEpochIsGranted() {
        String message = breachOf("I4", sim -> {
            Board server = Board.server(sim);
            new Board(sim, "standby").gain(Version.of(2, 0), Map.of());
            server.write("a", 1);
        });

        assertThat(message)
                .endsWith("server accepted a write to a in board at epoch 1, after standby was given epoch 2");
    }

    @Test
    void aProxyMayNotWrite() {
        assertThat(breachOf("I4", sim -> new Board(sim, "bob").write("a", 1)))
                .endsWith("bob accepted a write to a in board without authority");
    }

    @Test
    void anEpochHasOneHolder() {
        String message = breachOf("I4", sim -> {
            Board.server(sim);
            new Board(sim, "standby").gain(Version.of(1, 0), Map.of());
        });

        assertThat(message).endsWith("both server and standby were given epoch 1 of board");
    }

    @Test
    void afterHealingSomeNodeCanWrite() {
        assertThat(breachOf("I4", sim -> Board.server(sim).observer.lost()))
                .endsWith("no node can write board; epoch 1 was given to server");
    }

    @Test
    void afterHealingNoSecondNodeCanWrite() {
        String message = breachOf("I4", sim -> {
            Board.server(sim);
            new Board(sim, "standby").gain(Version.of(2, 0), Map.of());
        });

        assertThat(message).endsWith("server and standby can each write board");
    }
}

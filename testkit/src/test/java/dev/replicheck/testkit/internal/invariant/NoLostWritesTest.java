package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.internal.invariant.Runs.assertPasses;
import static dev.replicheck.testkit.internal.invariant.Runs.breachOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Version;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("I5")
class NoLostWritesTest {
    private static final Version RESTORED = new Version(2, 2, 0);

    @Test
    void aHandoverMustCarryWritesThatWereNeverPublished() {
        String message = breachOf("I5", sim -> {
            Board.server(sim).write("a", 1).publish(1, 1).write("a", 2).observer.lost();
            new Board(sim, "standby").gain(Version.of(2, 0), Map.of("a", 1));
        });

        assertThat(message).isEqualTo("""
                I5 (no lost writes): standby took over board without all writes accepted by server:
                  a is 1 but was written as 2""");
    }

    @Test
    void aCrashMayLoseWritesBackToTheAcknowledgedSaveOrALaterOne() {
        assertPasses(sim -> crashAfterSaves(sim).gain(RESTORED, Map.of("a", 2)));
        assertPasses(sim -> crashAfterSaves(sim).gain(RESTORED, Map.of("a", 3)));
    }

    @Test
    void aCrashMayNotLoseAnAcknowledgedSave() {
        assertThat(breachOf("I5", sim -> crashAfterSaves(sim).gain(RESTORED, Map.of("a", 1))))
                .contains("to neither its acknowledged save, v1.2, nor a later one", "a is 1 but was saved as 2");
    }

    @Test
    void aCrashMayNotLoseWritesOnTheSameLine() {
        assertThat(breachOf("I5", sim -> crashAfterSaves(sim).gain(Version.of(2, 0), Map.of("a", 2))))
                .contains("A crash may lose writes only if the line rises");
    }

    @Test
    void theCrashOfAnotherNodeExcusesNothing() {
        String message = breachOf("I5", sim -> {
            Board.server(sim).write("a", 1).save(1, 1).write("a", 2).observer.lost();
            new Board(sim, "bob");
            sim.host("bob").crash();
            new Board(sim, "standby").gain(RESTORED, Map.of("a", 1));
        });

        assertThat(message).contains("accepted by server, which neither crashed nor lost its lease");
    }

    @Test
    void aSavedMapMustComeBackAndAnUnsavedOneNeedNot() {
        assertPasses(sim -> {
            Board.server(sim).write("a", 1);
            sim.host("server").crash();
        });

        String message = breachOf("I5", sim -> {
            Board.server(sim).write("a", 1).save(1, 1);
            sim.host("server").crash();
        });
        assertThat(message).endsWith("no node holds board any more, though v1.1 was saved");
    }

    /** The store acknowledged 1 and 2, was sent 3, and never heard of 4. Returns an empty standby. */
    private static Board crashAfterSaves(Simulation sim) {
        Board server = Board.server(sim).write("a", 1).save(1, 1).write("a", 2).save(1, 2);
        server.write("a", 3).observer.saving(Version.of(1, 3));
        server.write("a", 4);
        sim.host("server").crash();
        return new Board(sim, "standby");
    }
}

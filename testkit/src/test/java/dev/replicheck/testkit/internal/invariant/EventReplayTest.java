package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.internal.invariant.Runs.assertPasses;
import static dev.replicheck.testkit.internal.invariant.Runs.breachOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.Simulation;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("I3")
class EventReplayTest {
    @Test
    void eventsMayBeQueuedWithinATurn() {
        assertPasses(sim -> {
            Board board = listening(sim).write("a", 2).write("a", null);
            board.observer.raised("a", 1, 2);
            board.observer.raised("a", 2, null);
        });
    }

    @Test
    void aChangeNeedsAnEventBeforeItsTurnEnds() {
        String message = breachOf("I3", sim -> {
            Board board = listening(sim);
            sim.host("server").run(() -> board.write("a", 2));
            board.observer.raised("a", 1, 2);
        });

        assertThat(message).isEqualTo("""
                I3 (event replay): the events of board on server do not rebuild it:
                  a is 2 but the events leave it 1""");
    }

    @Test
    void aRemovalIsStillOwedItsEventAfterManyOtherKeysHaveCome() {
        String message = breachOf("I3", sim -> {
            Board board = listening(sim).write("a", null);
            for (int i = 0; i < 100; i++) {
                board.write("key " + i, i).observer.raised("key " + i, null, i);
            }
        });

        assertThat(message).endsWith("a is absent but the events leave it 1");
    }

    @Test
    void anEventMayNotComeTwice() {
        String message = breachOf("I3", sim -> {
            Board board = listening(sim).write("a", 2);
            board.observer.raised("a", 1, 2);
            board.observer.raised("a", 1, 2);
        });

        assertThat(message).endsWith("raised a change of a in board from 1 to 2, but its listeners last knew it as 2");
    }

    @Test
    void anEventMayNotBeEmpty() {
        assertThat(breachOf("I3", sim -> listening(sim).write("a", 1).observer.raised("a", 1, 1)))
                .endsWith("from 1 to 1, which is no change");
    }

    @Test
    void anEventMustHaveTheRightOldValue() {
        assertThat(breachOf("I3", sim -> listening(sim).write("a", 2).observer.raised("a", null, 2)))
                .endsWith("from absent to 2, but its listeners last knew it as 1");
    }

    @Test
    void anEventMustHaveTheRightNewValue() {
        assertThat(breachOf("I3", sim -> listening(sim).write("a", 2).observer.raised("a", 1, 3)))
                .endsWith("a is 2 but the events leave it 3");
    }

    private static Board listening(Simulation sim) {
        Board board = Board.server(sim).write("a", 1);
        board.observer.raised("a", null, 1);
        return board;
    }
}

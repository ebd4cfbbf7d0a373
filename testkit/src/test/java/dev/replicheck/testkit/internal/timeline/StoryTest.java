package dev.replicheck.testkit.internal.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.invariant.Board;
import dev.replicheck.testkit.internal.invariant.Runs;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StoryTest {
    @Test
    void aLostMessageIsFollowedThroughTheGatewayToEachCopy() {
        String story = storyOf(sim -> {
            Relay relay = new Relay(sim, "chest");
            relay.put("chest", "ore", "5");
            sim.partition(sim.host("gateway"), sim.host("bob"));
            relay.put("chest", "ore", "6");
        });

        assertThat(story).isEqualTo("""
                The story of ore in chest:
                  0.050s  server wrote ore = 6
                  0.050s  server published it in v1.2
                  0.050s  server sent v1.2 in "set chest 2 ore 6" to gateway: arrived at 0.060s
                  0.060s  gateway applied v1.2: ore = 6
                  0.060s  gateway sent v1.2 in "set chest 2 ore 6" to alice: arrived at 0.070s
                  0.060s  gateway sent v1.2 in "set chest 2 ore 6" to bob: lost at 0.060s (partition)
                  0.070s  alice applied v1.2: ore = 6
                  bob never applied v1.2 or a later version""");
    }

    @Test
    void aCopyBehindAGatewayThatNeverHeardIsSaidToHaveBeenSentNothing() {
        String story = storyOf(sim -> {
            Relay relay = new Relay(sim, "chest");
            sim.partition(sim.host("server"), sim.host("gateway"));
            relay.put("chest", "ore", "5");
        });

        assertThat(story).contains("to gateway: lost at", "nothing that carried it was sent to bob");
    }

    @Test
    void aLaterVersionThatCameWithoutTheKeyIsPointedOut() {
        String story = storyOf(sim -> {
            Relay relay = new Relay(sim, "chest");
            sim.partition(sim.host("gateway"), sim.host("bob"));
            relay.put("chest", "ore", "5");
            sim.heal();
            relay.put("chest", "gem", "1");
        });

        assertThat(story).endsWith("bob applied v1.2: ore did not change");
    }

    @Test
    void aWriteThatWasNeverPublishedSaysSo() {
        String story = storyOf(sim -> {
            Board.server(sim).publish(1, 1).write("a", 1);
            new Board(sim, "bob").apply(1, 1, Map.of());
        });

        assertThat(story).contains("server wrote a = 1").endsWith("it was never published");
    }

    @Test
    void aRemovalIsToldAsOne() {
        String story = storyOf(sim -> {
            Board.server(sim).write("a", 1).publish(1, 1).write("a", null).publish(1, 2);
            new Board(sim, "bob").apply(1, 1, Map.of("a", 1));
        });

        assertThat(story).contains("server removed a");
    }

    @Test
    void aCopyThatHadTheKeyBeforeItsCrashIsSaidToHaveLostIt() {
        String story = storyOf(sim -> {
            Board.server(sim).write("a", 1).publish(1, 1);
            new Board(sim, "bob").apply(1, 1, Map.of("a", 1));
            sim.host("bob").restart();
            new Board(sim, "bob");
        });

        assertThat(story).endsWith("bob lost it with its copy, and never got it back");
    }

    @Test
    void aFailureAboutSomethingElseHasNoStory() {
        String story = storyOf(sim -> {
            new Relay(sim, "chest").put("chest", "ore", "5");
            throw new AssertionError("something else");
        });

        assertThat(story).isEmpty();
    }

    private static String storyOf(Trial.Body body) {
        Outcome outcome = Runs.run(body);
        return KeyStory.of(outcome.recording(), outcome.failure().cause());
    }
}

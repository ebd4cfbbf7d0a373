package dev.replicheck.testkit.internal.probe;

import static dev.replicheck.testkit.internal.invariant.Runs.assertPasses;
import static dev.replicheck.testkit.internal.invariant.Runs.breachOf;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.internal.probe.*;
import dev.replicheck.runtime.internal.wire.*;
import dev.replicheck.runtime.internal.wire.StateMessage.*;
import dev.replicheck.testkit.Simulation;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ClusterWatchTest {
    @Test
    @Tag("I1")
    void aLooseValueMaySkipButNotGoBack() {
        String message = breachOf("I1", sim -> {
            FakeCluster cluster = new FakeCluster(sim);
            FakeCopy bob = cluster.join("bob");
            List.of(10, 20, 30).forEach(angle -> cluster.chest.write(FakeCopy.ANGLE, angle));

            bob.receive(FakeCopy.ANGLE, 0, 20);
            bob.receive(FakeCopy.ANGLE, 20, 10);
        });

        assertThat(message).endsWith("bob took 10 for angle in chest, which no authority wrote after 20");
    }

    @Test
    @Tag("I2")
    void aClientIsComparedOnlyInWhatItMaySee() {
        assertPasses(sim -> {
            FakeCluster cluster = new FakeCluster(sim);
            FakeCopy alice = cluster.join("alice");
            cluster.join("bob");
            new FakeCopy(cluster.watch.client("old", "old", 20), FakeCluster.FIRST);
            cluster.chest.write(FakeCopy.CODE, 42);
            cluster.chest.publish();
            assertThat(cluster.watch.divergence(FakeCopy.ID)).isEqualTo("""
                    chest has not converged on what worker-1 holds at v1.2:
                      on alice, at v1.1
                        code is 0 but should be 42""");

            alice.receive(FakeCopy.CODE, 0, 42);

            assertThat(cluster.watch.hasConverged()).isTrue();
        });
    }

    @Test
    @Tag("I2")
    void aClientThatNeverGotAnEntityHasNotConverged() {
        assertPasses(sim -> {
            FakeCluster cluster = new FakeCluster(sim, (node, authority) -> Interest.Expectation.HOLDS);
            cluster.watch.client("bob", "bob", 21);

            assertThat(cluster.watch.divergence()).isEqualTo("bob should hold chest, and has no copy");
        });
    }

    @Test
    @Tag("I3")
    void setDirtyIsASilentUpdateAlsoBehindAQueuedEvent() {
        assertPasses(sim -> {
            CopyProbe chest = new FakeCluster(sim).chest.probe;
            chest.wrote(FakeCopy.CODE, CopyView.NO_KEY, FakeCopy.bytes(1), true);
            chest.wrote(FakeCopy.CODE, CopyView.NO_KEY, FakeCopy.bytes(2), false);
            chest.wrote(FakeCopy.CODE, CopyView.NO_KEY, FakeCopy.bytes(3), true);
            chest.raised(FakeCopy.CODE, CopyView.NO_KEY, FakeCopy.bytes(1), FakeCopy.bytes(2));
        });
    }

    @Test
    @Tag("I4")
    void aGrantEndsTheOldEpochBeforeAnyWorkerHearsOfIt() {
        String message = breachOf("I4", sim -> {
            FakeCluster cluster = new FakeCluster(sim);
            cluster.watch.server("worker-2").admitted(2);
            cluster.watch.server("coordinator").granted(FakeCopy.ID, 1, 2, 2);

            cluster.chest.write(FakeCopy.CODE, 1);
        });

        assertThat(message).endsWith("at epoch 1, after worker-2 was given epoch 2");
    }

    @Test
    @Tag("I6")
    void aValueThatWasHandedOutIsEncodedAgainWithinTwoTicks() {
        String message = breachOf("I6", sim -> {
            FakeCopy chest = changedInPlace(sim);
            sim.runFor(ofMillis(35));
            chest.liveCode = 0;
        });

        assertThat(message).isEqualTo("""
                I6 (no silent changes): chest changed on worker-1 in place, with no setDirty:
                  code is 5 but was last set to 0""");
    }

    @Test
    @Tag("I6")
    void setDirtyMayComeLaterInTheTick() {
        assertPasses(sim -> {
            FakeCopy chest = changedInPlace(sim);
            sim.runFor(ofMillis(9));
            chest.probe.wrote(FakeCopy.CODE, CopyView.NO_KEY, FakeCopy.bytes(5), true);
            sim.runFor(ofMillis(100));
        });
    }

    @Test
    @Tag("I6")
    void aValueKeptFromLongAgoIsCheckedAtTheEnd() {
        String message = breachOf("I6", sim -> {
            FakeCluster cluster = new FakeCluster(sim);
            cluster.join("bob").liveCode = 5;
            cluster.watch.settled("bob", Map.of());
        });

        assertThat(message).contains("chest changed on bob in place");
    }

    @Test
    @Tag("I7")
    void anIgnoredWriteNamesTheFieldAndTheAuthority() {
        assertThat(breachOf("I7", sim -> new FakeCluster(sim).join("bob").probe.ignoredWrite("Chest.slots")))
                .contains(
                        "bob ignored a write to Chest.slots in chest, since worker-1 had authority",
                        "sim.ignore(Invariant.NO_IGNORED_WRITES)");
    }

    @Test
    @Tag("I12")
    void anExceptionThatTheNodeCaughtStillFailsTheRun() {
        String message = breachOf(
                "I12",
                sim -> new FakeCluster(sim).worker.failed("onNetworkTick", new ArithmeticException("/ by zero")));

        assertThat(message)
                .startsWith("I12 (ArithmeticException at ClusterWatchTest.java:")
                .contains("onNetworkTick threw on worker-1: ArithmeticException: / by zero");
    }

    private static FakeCopy changedInPlace(Simulation sim) {
        FakeCopy chest = new FakeCluster(sim).chest;
        sim.host("worker-1").every(ofMillis(1), () -> {});
        chest.probe.handedOut(FakeCopy.CODE, CopyView.NO_KEY);
        chest.liveCode = 5;
        return chest;
    }
}

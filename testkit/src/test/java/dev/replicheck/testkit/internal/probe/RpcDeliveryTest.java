package dev.replicheck.testkit.internal.probe;

import static dev.replicheck.testkit.internal.invariant.Runs.assertPasses;
import static dev.replicheck.testkit.internal.invariant.Runs.breachOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.internal.probe.*;
import dev.replicheck.runtime.internal.wire.*;
import dev.replicheck.runtime.internal.wire.StateMessage.*;
import dev.replicheck.runtime.rpc.RpcOutcome;
import dev.replicheck.testkit.Simulation;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("I8")
class RpcDeliveryTest {
    private static final Caller ALICE = new Caller("alice", true, 1);

    @Test
    void callsMayBeRefusedOrRunAfterTheirCallerGaveUp() {
        assertPasses(sim -> {
            CopyProbe chest = twoCalls(sim);
            chest.callEnded(ALICE, 1, RpcOutcome.REFUSED);
            chest.callEnded(ALICE, 2, RpcOutcome.UNKNOWN);
            chest.ranCall(ALICE, 2, 0, 1);
        });
    }

    @Test
    void aCallMayNotRunTwice() {
        assertThat(breachOf("I8", sim -> run(twoCalls(sim), 1, 1)))
                .endsWith("worker-1 ran alice's call 1 of Chest.open on chest a second time");
    }

    @Test
    void aCallMayNotRunAfterALaterOne() {
        assertThat(breachOf("I8", sim -> run(twoCalls(sim), 2, 1)))
                .endsWith("call 1 of Chest.open on chest after call 2");
    }

    @Test
    void aCallMayNotBeMadeUp() {
        assertThat(breachOf("I8", sim -> run(twoCalls(sim), 3))).endsWith("which was never made");
    }

    @Test
    void aCallMayNotRunOnANewerLine() {
        assertThat(breachOf("I8", sim -> twoCalls(sim).ranCall(ALICE, 1, 0, 2)))
                .endsWith("on line 2, though it was made on line 1");
    }

    @Test
    void anOutcomeMustBeTrue() {
        assertThat(breachOf("I8", sim -> twoCalls(sim).callEnded(ALICE, 1, RpcOutcome.RAN)))
                .endsWith("ended as RAN, but it never ran");
        assertThat(breachOf("I8", sim -> run(twoCalls(sim), 1).callEnded(ALICE, 1, RpcOutcome.REFUSED)))
                .endsWith("ended as REFUSED, but it ran");
    }

    @Test
    void aRefusedCallMayNotRunLater() {
        String message = breachOf("I8", sim -> {
            CopyProbe chest = twoCalls(sim);
            chest.callEnded(ALICE, 1, RpcOutcome.REFUSED);
            run(chest, 1);
        });

        assertThat(message).endsWith("after the caller was told that it was refused");
    }

    @Test
    void anRpcFromTheAuthorityMayNotRunTwiceOrOutOfOrder() {
        assertThat(breachOf("I8", sim -> hear(new FakeCluster(sim), 1, 1)))
                .endsWith("bob ran Chest.open (number 1 from chest) a second time");
        assertThat(breachOf("I8", sim -> hear(new FakeCluster(sim), 1, 2, 1))).endsWith("after number 2");
    }

    @Test
    void anRpcFromTheAuthorityMayBeLostOnlyAcrossAResync() {
        assertThat(breachOf("I8", sim -> hear(new FakeCluster(sim), 2))).contains("bob never ran Chest.open (number 1");
        assertThat(breachOf("I8", sim -> hear(new FakeCluster(sim), 1))).contains("bob never ran Chest.open (number 2");
        assertPasses(sim -> {
            FakeCluster cluster = new FakeCluster(sim);
            cluster.worker.moment(Moments.RECONNECT, "gateway-1");
            hear(cluster, 2);
        });
    }

    @Test
    void anRpcFromTheAuthorityIsNotReplayedToAJoiner() {
        String message = breachOf("I8", sim -> {
            FakeCluster cluster = new FakeCluster(sim);
            cluster.chest.probe.sentEvent(1, event(1));
            cluster.chest.publish();

            cluster.join("bob").probe.ranEvent(1, event(1));
        });

        assertThat(message).endsWith("which was sent before it got the entity at v1.2");
    }

    private static CopyProbe twoCalls(Simulation sim) {
        CopyProbe chest = new FakeCluster(sim).chest.probe;
        chest.called(ALICE, 1, 0, 1);
        chest.called(ALICE, 2, 0, 1);
        return chest;
    }

    private static CopyProbe run(CopyProbe chest, int... numbers) {
        for (int number : numbers) {
            chest.ranCall(ALICE, number, 0, 1);
        }
        return chest;
    }

    /** The chest sends two RPCs to everyone, and bob runs these before the cluster settles. */
    private static void hear(FakeCluster cluster, int... numbers) {
        FakeCopy bob = cluster.join("bob");
        cluster.chest.probe.sentEvent(1, event(1));
        cluster.chest.probe.sentEvent(1, event(2));
        for (int number : numbers) {
            bob.probe.ranEvent(1, event(number));
        }
        assertThat(cluster.watch.hasConverged()).isTrue();
        cluster.watch.settled("bob", Map.of());
    }

    private static RpcEvent event(long number) {
        return new RpcEvent(number, 0, 0, Viewers.EVERYONE, false, null, new byte[0]);
    }
}

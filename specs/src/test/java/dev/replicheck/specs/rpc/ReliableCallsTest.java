package dev.replicheck.specs.rpc;

import static dev.replicheck.testkit.Faults.partitions;
import static dev.replicheck.testkit.Faults.resets;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.rpc.RpcCall;
import dev.replicheck.runtime.rpc.RpcOutcome;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.GameNode;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import dev.replicheck.testkit.cluster.Worker;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

@Tag("R2")
class ReliableCallsTest {
    private final List<RpcCall> calls = new ArrayList<>();
    private Cluster cluster;
    private Client alice;
    private Replicas<Bell> bell;

    @BeforeEach
    void spawnTheBell(Simulation sim) {
        cluster = Cluster.of(Bell.GAME).workers(3).players("alice").start(sim);
        alice = cluster.client("alice");
        bell = cluster.spawn(Bell.ownedBy("alice").persistent());
        cluster.settle();
    }

    @SimTest(seeds = 10)
    void callsRunOnceAndInOrderAcrossHandoversAndReconnects(Simulation sim) {
        sim.links(alice.host(), Links.mobile());

        sim.explore()
                .action("ring", () -> ringFrom(alice))
                .faults(cluster.handovers(), cluster.reconnects(), partitions(), resets())
                .runFor(ofSeconds(5));

        assertThat(bell.latest().rung.get()).isEqualTo(Bell.upTo(calls.size()));
        assertThat(outcomes()).allMatch(RpcOutcome.RAN::equals);
    }

    @SimTest(seeds = 3)
    void aWorkerThatStopsCleanlySeesItsCallsThrough(Simulation sim) {
        Worker caller = cluster.worker(2);
        sim.partition(caller.host(), bell.authority().host());
        sim.reset(caller.host(), bell.authority().host());
        ringFrom(caller);

        caller.stop();
        sim.runFor(ofSeconds(2));
        ringFrom(caller);
        sim.heal();
        cluster.settle();

        assertThat(bell.latest().rung.get()).containsExactly(1, 2);
        assertThat(outcomes()).containsExactly(RpcOutcome.RAN, RpcOutcome.RAN);
    }

    @SimTest(seeds = 1)
    void aWorkerThatHasSaidGoodbyeRefusesToCall() {
        cluster.worker(2).stop();

        ringFrom(cluster.worker(2));

        assertThat(outcomes()).containsExactly(RpcOutcome.REFUSED);
    }

    @SimTest(seeds = 3)
    void workersThatStopTogetherAnswerEachOtherFirst(Simulation sim) {
        Replicas<Bell> other =
                cluster.spawn(Spawn.of("other", Bell.class).persistent().on("worker-2"));
        cluster.settle();
        ringFrom(cluster.worker(2));
        other.runOn(cluster.worker(1), it -> calls.add(it.ring.call(1)));

        cluster.worker(1).stop();
        cluster.worker(2).stop();
        sim.settle(ofSeconds(2));

        assertThat(outcomes()).containsExactly(RpcOutcome.RAN, RpcOutcome.RAN);
        assertThat(bell.latest().rung.get()).containsExactly(1);
        assertThat(other.latest().rung.get()).containsExactly(1);
    }

    @SimTest(seeds = 10)
    void aWorkersCallsStayInOrderWhileAuthorityComesToItAndLeaves(Simulation sim) {
        sim.explore()
                .action("ring", () -> ringFrom(cluster.worker(2)))
                .faults(cluster.handovers(), partitions(), resets())
                .runFor(ofSeconds(5));

        assertThat(bell.latest().rung.get()).isEqualTo(Bell.upTo(calls.size()));
    }

    @SimTest(seeds = 2)
    void theNextAuthorityKnowsACallWhoseAnswerWasLost(Simulation sim) {
        sim.link(cluster.gateway(1).host(), alice.host()).hold();
        ringFrom(alice);
        sim.runUntil("the call runs", () -> !bell.latest().rung.get().isEmpty());
        cluster.handOver(bell, cluster.worker(2));
        sim.runFor(ofMillis(100));

        sim.reset(alice.host(), cluster.gateway(1).host());
        sim.heal();
        cluster.settle();

        assertThat(bell.latest().rung.get()).containsExactly(1);
        assertThat(outcomes()).containsExactly(RpcOutcome.RAN);
    }

    @SimTest(seeds = 2)
    void aCallSentToAFormerAuthorityIsForwardedOnce(Simulation sim) {
        cluster.workers()
                .forEach(worker ->
                        sim.link(worker.host(), cluster.gateway(1).host()).hold());
        cluster.handOver(bell, cluster.worker(2));
        sim.runFor(ofMillis(100));
        Wiretap tap = cluster.tap();

        ringFrom(alice);
        sim.runFor(ofMillis(100));

        assertThat(bell.on(cluster.worker(2)).callers).containsExactly("alice");
        assertThat(tap.from(cluster.worker(1)).messages()).containsOnlyOnce("Call");
    }

    @SimTest(seeds = 2)
    void aCallThatACrashInterruptsEndsUnknownAndDoesNotRunOnTheRestoredEntity() {
        cluster.worker(1).crash();
        ringFrom(alice);
        cluster.settle();
        ringFrom(alice);
        cluster.settle();

        assertThat(outcomes()).containsExactly(RpcOutcome.UNKNOWN, RpcOutcome.RAN);
        assertThat(bell.latest().rung.get()).containsExactly(2);
    }

    @SimTest(seeds = 2)
    void aCallThatCrossesADespawnEndsUnknown() {
        ringFrom(alice);
        bell.despawn();
        cluster.settle();

        assertThat(outcomes()).containsExactly(RpcOutcome.UNKNOWN);
    }

    @SimTest(seeds = 2)
    void aCallThatTimesOutEndsUnknownAndDoesNotHoldUpTheNext(Simulation sim) {
        sim.partition(cluster.gateway(1).host(), cluster.worker(1).host());
        sim.runFor(ofSeconds(6));
        ringFrom(alice);
        sim.runFor(ofSeconds(20));
        ringFrom(alice);
        assertThat(calls.get(0).outcome()).isEmpty();
        sim.runFor(ofSeconds(10));
        assertThat(calls.get(0).outcome()).contains(RpcOutcome.UNKNOWN);

        sim.heal();
        cluster.settle();

        assertThat(bell.latest().rung.get()).containsExactly(2);
    }

    @SimTest(seeds = 2)
    void aCallThatCouldNeverBeSentEndsRefused(Simulation sim) {
        sim.isolate(alice.host());
        sim.runUntil("alice notices", () -> !alice.isConnected());

        ringFrom(alice);
        sim.runFor(ofSeconds(30));

        assertThat(outcomes()).containsExactly(RpcOutcome.REFUSED);
    }

    @SimTest(seeds = 5)
    void whateverFailsNoCallRunsTwiceOrAfterALaterOne(Simulation sim) {
        sim.explore()
                .action("ring", () -> ringFrom(alice))
                .pace(ofMillis(200))
                .faults(cluster.everyFault())
                .runFor(ofSeconds(20));

        assertThat(bell.latest().rung.get()).isSorted().doesNotHaveDuplicates();
    }

    private void ringFrom(GameNode node) {
        bell.runOn(node, it -> calls.add(it.ring.call(calls.size() + 1)));
    }

    private List<RpcOutcome> outcomes() {
        return calls.stream().map(call -> call.outcome().orElseThrow()).toList();
    }
}

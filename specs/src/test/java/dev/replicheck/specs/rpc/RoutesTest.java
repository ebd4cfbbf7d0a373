package dev.replicheck.specs.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.rpc.RpcOutcome;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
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

/** Alice owns the bell, and worker 1 is its authority. */
@Tag("R1")
class RoutesTest {
    private final List<RpcOutcome> outcomes = new ArrayList<>();
    private Cluster cluster;
    private Client alice;
    private Client bob;
    private Worker authority;
    private Worker ghost;
    private Replicas<Bell> bell;

    @BeforeEach
    void spawnTheBell(Simulation sim) {
        cluster = Cluster.of(Bell.GAME).workers(2).players("alice", "bob").start(sim);
        alice = cluster.client("alice");
        bob = cluster.client("bob");
        authority = cluster.worker(1);
        ghost = cluster.worker(2);
        bell = cluster.spawn(Bell.ownedBy("alice"));
        cluster.settle();
    }

    @SimTest(seeds = 1)
    void theOwnersCallRunsOnTheAuthorityAlone() {
        bell.runOn(alice, it -> it.ring.call(1).onOutcome(outcomes::add));
        cluster.settle();

        assertThat(hearers()).containsExactly(authority);
        assertThat(bell.on(authority).callers).containsExactly("alice");
        assertThat(outcomes).containsExactly(RpcOutcome.RAN);
    }

    @SimTest(seeds = 1)
    void anotherClientIsRefusedUnlessTheRpcAllowsIt() {
        bell.runOn(bob, it -> it.ring.call(1).onOutcome(outcomes::add));
        bell.runOn(bob, it -> it.ringAsGuest.call(2).onOutcome(outcomes::add));
        cluster.settle();

        assertThat(bell.latest().rung.get()).containsExactly(2);
        assertThat(outcomes).containsExactly(RpcOutcome.REFUSED, RpcOutcome.RAN);
    }

    @SimTest(seeds = 1)
    void anyWorkerCanCallAndAnRpcCanBeKeptFromEveryClient() {
        bell.runOn(alice, it -> it.ringAsWorker.call(1));
        bell.runOn(ghost, it -> it.ringAsWorker.call(2));
        bell.runOn(ghost, it -> it.ring.call(3));
        cluster.settle();

        assertThat(bell.latest().rung.get()).containsExactly(2, 3);
        assertThat(bell.on(authority).callers).containsOnly("worker-2");
    }

    @SimTest(seeds = 1)
    void aCallMadeOnTheAuthorityRunsThereAtOnce() {
        bell.onAuthority(it -> it.ring.call(1).onOutcome(outcomes::add));

        assertThat(bell.on(authority).heard).containsExactly(1);
        assertThat(outcomes).containsExactly(RpcOutcome.RAN);
    }

    @SimTest(seeds = 1)
    void aCallToTheOwnerIsSentToNoOtherClient() {
        Wiretap toBob = cluster.tap().to(bob);

        bell.onAuthority(it -> it.whisper.call(1));
        cluster.settle();

        assertThat(hearers()).containsExactly(alice);
        assertThat(toBob).sawNothing();
    }

    @SimTest(seeds = 1)
    void aCallToAllClientsRunsOnEachAndOnNoWorker() {
        bell.onAuthority(it -> it.chime.call(1));
        cluster.settle();

        assertThat(hearers()).containsExactlyInAnyOrder(alice, bob);
    }

    @SimTest(seeds = 1)
    void aProxyCannotCallClients(Simulation sim) {
        sim.ignore(Invariant.NO_IGNORED_WRITES);

        bell.runOn(ghost, it -> it.chime.call(1).onOutcome(outcomes::add));
        bell.runOn(alice, it -> it.chime.call(2).onOutcome(outcomes::add));
        cluster.settle();

        assertThat(hearers()).isEmpty();
        assertThat(outcomes).containsExactly(RpcOutcome.REFUSED, RpcOutcome.REFUSED);
    }

    @SimTest(seeds = 1)
    void theRightToCallFollowsTheOwner() {
        bell.onAuthority(it -> it.binding().setOwner("bob"));

        bell.runOn(alice, it -> it.ring.call(1));
        bell.runOn(bob, it -> it.ring.call(2));
        cluster.settle();

        assertThat(bell.latest().rung.get()).containsExactly(2);
    }

    private List<GameNode> hearers() {
        return bell.holders().stream()
                .filter(node -> !bell.on(node).heard.isEmpty())
                .toList();
    }
}

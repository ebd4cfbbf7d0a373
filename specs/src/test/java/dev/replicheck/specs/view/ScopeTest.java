package dev.replicheck.specs.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.rpc.RpcCall;
import dev.replicheck.runtime.rpc.RpcOutcome;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Alice is in a match, which has a flag. Bob is not. */
@Tag("V9")
class ScopeTest {
    private Cluster cluster;
    private Client alice;
    private Client bob;
    private Replicas<Herald> match;
    private Replicas<Herald> flag;

    @BeforeEach
    void startAMatch(Simulation sim) {
        cluster = Cluster.of(Herald.GAME).workers(2).players("alice", "bob").start(sim);
        alice = cluster.client("alice");
        bob = cluster.client("bob");
        match = cluster.spawn(Herald.shownTo("match", "alice").persistent());
        flag = cluster.spawn(
                Herald.named("flag").within(match.ref()).persistent().on("worker-2"));
        cluster.settle();
    }

    @SimTest(seeds = 2)
    @Tag("sockets")
    void playersEnterAndLeave() {
        assertThat(flag).isOn(alice).isNotOn(bob);

        match.onAuthority(it -> {
            it.audience().add("bob");
            it.audience().remove("alice");
        });
        cluster.settle();

        assertThat(Herald.diaryOf(alice))
                .containsExactlyInAnyOrder("match comes", "flag comes", "match goes", "flag goes");
        assertThat(Herald.diaryOf(bob)).containsExactlyInAnyOrder("match comes", "flag comes");
    }

    @SimTest(seeds = 3)
    void itLastsThroughHandoversReconnectsAndAGatewaysRestartWithoutAFlicker() {
        cluster.handOver(match, cluster.worker(2));
        cluster.handOver(flag, cluster.worker(1));
        alice.reconnect();
        cluster.settle();
        cluster.gateway(1).crash();
        cluster.gateway(1).restart();
        cluster.settle();

        assertThat(Herald.diaryOf(alice)).containsExactlyInAnyOrder("match comes", "flag comes");
        assertThat(Herald.diaryOf(bob)).isEmpty();
    }

    @SimTest(seeds = 2)
    void itIsSaved() {
        Wiretap toBob = cluster.tap().to(bob);

        cluster.redeploy(Herald.GAME);
        cluster.settle();

        assertThat(flag).isOn(alice).isNotOn(bob);
        assertThat(toBob).neverSawText("flag");
    }

    @SimTest(seeds = 1)
    void scopesNestAndAPlayerMustBeInEach() {
        Replicas<Herald> team =
                cluster.spawn(Herald.shownTo("team", "alice", "bob").within(match.ref()));
        Replicas<Herald> plan = cluster.spawn(Herald.named("plan").within(team.ref()));
        cluster.settle();
        assertThat(plan).isOn(alice).isNotOn(bob);

        match.onAuthority(it -> it.audience().add("bob"));
        team.onAuthority(it -> it.audience().remove("alice"));
        cluster.settle();

        assertThat(plan).isOn(bob).isNotOn(alice);
    }

    @SimTest(seeds = 1)
    void whatOutlivesItsScopeIsShownToNobodyUntilItIsTakenOut() {
        match.despawn();
        cluster.settle();
        assertThat(flag).isNotOn(alice, bob);

        flag.onAuthority(it -> it.audience().setScope(EntityRef.none()));
        cluster.settle();

        assertThat(flag).isOn(alice, bob);
    }

    @SimTest(seeds = 1)
    void aRingOfScopesIsShownToNobody() {
        match.onAuthority(it -> it.audience().setScope(flag.ref()));
        cluster.settle();

        assertThat(match).isNotOn(alice);
        assertThat(flag).isNotOn(alice);
    }

    @SimTest(seeds = 2)
    void theCallThatTakesAPlayerOutIsStillAnswered() {
        List<RpcCall> calls = new ArrayList<>();

        match.runOn(alice, it -> calls.add(it.dismiss.call()));
        cluster.settle();

        assertThat(flag).isNotOn(alice);
        assertThat(calls.get(0).outcome()).contains(RpcOutcome.RAN);
    }
}

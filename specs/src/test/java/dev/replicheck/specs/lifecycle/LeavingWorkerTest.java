package dev.replicheck.specs.lifecycle;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Containers;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.WorkerNode;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Actions that wait for a save run before their worker goes. */
@Tag("L7")
class LeavingWorkerTest {
    static final class Purse extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> gold = new NetworkVariable<>(100);

        final Rpc<Integer> credit = Rpc.toAuthority().handle((amount, context) -> gold.set(gold.get() + amount));
        String payee;

        void pay(String to, int amount) {
            gold.set(gold.get() - amount);
            whenSaved()
                    .then(() ->
                            node().find(to, Purse.class).orElseThrow().credit.call(amount));
        }

        @Override
        protected void onNetworkTick(Duration delta) {
            if (payee != null) {
                pay(payee, 1);
            }
        }
    }

    static final class Coin extends NetworkBehaviour {}

    private Cluster cluster;
    private Replicas<Purse> ann;
    private Replicas<Purse> bob;

    @BeforeEach
    void fillPurses(Simulation sim) {
        Game.Builder game = Game.builder().components(Purse.class, Coin.class);
        if (sim.choose("containers", 0, 1) == 1) {
            game.containers(Containers.grid(2, 1, 100));
        }
        cluster = Cluster.of(game.build()).workers(2).start(sim);
        ann = cluster.spawn(Spawn.of("ann", Purse.class).at(new Vec3(50, 0, 50)).persistent());
        bob = cluster.spawn(Spawn.of("bob", Purse.class).at(new Vec3(60, 0, 50)).persistent());
        cluster.settle();
        cluster.store().slow(ofMillis(200));
    }

    @Tag("A6")
    @Tag("sockets")
    @SimTest(seeds = 6)
    void aDrainWhoseHandoverEndsBeforeTheSaveLosesNothing(Simulation sim) {
        Replicas<Purse> abroad = cluster.spawn(Spawn.of("abroad", Purse.class)
                .at(new Vec3(101, 0, 50))
                .on("worker-2")
                .persistent());
        cluster.settle();

        cluster.store().hold(ann.authority());
        ann.onAuthority(it -> it.pay("bob", 30));
        ann.onAuthority(it -> it.pay("abroad", 5));
        ann.authority().drain();
        sim.runFor(ofSeconds(2));
        cluster.store().heal();
        cluster.settle();

        assertThat(List.of(ann, bob, abroad))
                .map(purse -> purse.latest().gold.get())
                .containsExactly(65, 130, 105);
    }

    @Tag("A6")
    @SimTest(seeds = 2)
    void whatItsLastActionSpawnsIsHandedOverToo(Simulation sim) {
        cluster.store().hold(ann.authority());
        ann.onAuthority(it -> {
            WorkerNode worker = it.worker();
            it.gold.set(99);
            it.whenSaved().then(() -> worker.spawn("coin", Coin.class));
        });
        ann.authority().drain();
        sim.runFor(ofSeconds(2));
        cluster.store().heal();
        cluster.settle();

        assertThat(cluster.all(Coin.class)).hasSize(1);
    }

    @SimTest(seeds = 4)
    void norDoesAStopInTheMiddleOfSteadyTrade(Simulation sim) {
        ann.onAuthority(it -> it.payee = "bob");
        sim.runFor(ofMillis(500));
        ann.authority().stop();
        cluster.settle();

        assertThat(ann.latest().gold.get()).isLessThan(100);
        assertThat(ann.latest().gold.get() + bob.latest().gold.get()).isEqualTo(200);
    }
}

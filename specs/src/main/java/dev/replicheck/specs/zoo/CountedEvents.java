package dev.replicheck.specs.zoo;

import static dev.replicheck.testkit.Faults.partitions;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.time.Duration;

/** A client counts hits by counting events. A proxy raises one event a tick, so two hits in a tick count as one. */
public final class CountedEvents implements ZooBug {
    private static final Duration RELOAD = ofMillis(100);

    abstract static class Dummy extends NetworkBehaviour {
        final NetworkVariable<Integer> hits = new NetworkVariable<>(0);
        final Rpc0 hit = Rpc.toAuthority().fromAnyClient().handle(context -> hits.set(hits.get() + 1));

        /** What the client's hit counter shows. */
        int counted;

        private Duration reloadedAt = Duration.ZERO;

        /** Shoots from a client, no faster than the bow allows: far slower than the ticks. */
        final void shoot() {
            if (node().now().compareTo(reloadedAt) >= 0) {
                reloadedAt = node().now().plus(RELOAD);
                hit.call();
            }
        }
    }

    static final class Wrong extends Dummy {
        @Override
        protected void onNetworkSpawn() {
            hits.onChanged((before, now) -> counted++);
        }
    }

    static final class Right extends Dummy {
        @Override
        protected void onNetworkSpawn() {
            hits.onChanged((before, now) -> counted += now - before);
        }
    }

    private static final Game GAME = Game.of(Wrong.class, Right.class);

    @Override
    public String id() {
        return "Z8";
    }

    @Override
    public String mistake() {
        return "a client counts hits by counting onChanged events";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        Class<? extends Dummy> type = fixed ? Right.class : Wrong.class;
        Cluster cluster = Cluster.of(GAME).workers(2).players("alice").start(sim);
        Client alice = cluster.client("alice");
        Replicas<Dummy> dummy = cluster.spawn("dummy", type).as(Dummy.class);
        cluster.settle();

        sim.eventually(
                "every hit is counted",
                () -> assertThat(dummy.on(alice).counted)
                        .isEqualTo(dummy.latest().hits.get()));
        sim.explore()
                .action("shoot", () -> dummy.runOn(alice, Dummy::shoot))
                .faults(cluster.handovers(), cluster.reconnects(), partitions())
                .runFor(ofSeconds(10));
    }

    @Override
    public void shortestPlan(Replay plan) {
        plan.at("0s").step("partition", "worker-1", "gateway-1", "200ms");
        plan.at("0s").step("shoot");
        plan.at("100ms").step("shoot");
    }
}

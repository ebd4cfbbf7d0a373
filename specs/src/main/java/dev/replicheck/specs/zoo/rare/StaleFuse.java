package dev.replicheck.specs.zoo.rare;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.runtime.rpc.RpcContext;
import dev.replicheck.specs.zoo.ZooBug;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Needs a mine to be handed away and back again within the 50 ms that its fuse burns. */
final class StaleFuse implements ZooBug {
    static final class Mine extends NetworkBehaviour {
        final NetworkVariable<Integer> lit = new NetworkVariable<>(0);
        final NetworkVariable<Integer> blasts = new NetworkVariable<>(0);
        final Rpc0 trip = Rpc.toAuthority().fromAnyClient().handle(this::onTrip);

        private final boolean fixed;
        private @Nullable Subscription fuse;

        Mine(boolean fixed) {
            this.fixed = fixed;
        }

        private void onTrip(RpcContext call) {
            if (lit.get().equals(blasts.get())) {
                lit.set(lit.get() + 1);
                burn();
            }
        }

        @Override
        protected void onGainedAuthority() {
            if (lit.get() > blasts.get()) {
                burn();
            }
        }

        @Override
        protected void onLostAuthority() {
            // The mistake: the timer checks for authority, so there seemed to be no need to cancel it.
            if (fixed && fuse != null) {
                fuse.cancel();
            }
        }

        private void burn() {
            fuse = node().after(ofMillis(50), () -> {
                if (hasAuthority()) {
                    blasts.set(blasts.get() + 1);
                }
            });
        }
    }

    @Override
    public String id() {
        return "Z13";
    }

    @Override
    public String mistake() {
        return "a timer is guarded and never cancelled";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        Game game =
                Game.builder().component(Mine.class, node -> new Mine(fixed)).build();
        Cluster cluster = Cluster.of(game).workers(3).players("alice").start(sim);
        List<Replicas<Mine>> mines = Several.spawn(cluster, "mine", Mine.class);
        Client alice = cluster.client("alice");

        sim.explore()
                .action("trip", () -> mines, mine -> mine.runOn(alice, it -> it.trip.call()))
                .pace(ofMillis(500))
                .faults(cluster.handovers(), cluster.joins())
                .model(
                        "one blast to a fuse",
                        () -> Several.sum(mines, it -> it.lit.get()),
                        () -> Several.sum(mines, it -> it.blasts.get()))
                .runFor(ofSeconds(10));
    }

    @Override
    public void shortestPlan(Replay plan) {
        plan.at("0s").step("trip", "mine-1");
        plan.at("0s").step("hand over", "mine-1", "worker-2");
        plan.at("20ms").step("hand over", "mine-1", "worker-1");
    }
}

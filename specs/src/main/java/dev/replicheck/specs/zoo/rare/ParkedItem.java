package dev.replicheck.specs.zoo.rare;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.RpcContext;
import dev.replicheck.specs.zoo.ZooBug;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Needs two deposits to reach one locker between a handover and the new worker's first tick. */
final class ParkedItem implements ZooBug {
    static final class Locker extends NetworkBehaviour {
        final NetworkMap<Integer, Integer> slots = new NetworkMap<>();
        final Rpc<Integer> deposit = Rpc.toAuthority().fromAnyClient().handle(this::onDeposit);

        private final boolean fixed;
        private final List<Integer> parked = new ArrayList<>();
        private boolean indexed;

        Locker(boolean fixed) {
            this.fixed = fixed;
        }

        @Override
        protected void onGainedAuthority() {
            indexed = false;
        }

        @Override
        protected void onNetworkTick(Duration delta) {
            indexed = true;
            parked.forEach(this::place);
            parked.clear();
        }

        private void onDeposit(Integer item, RpcContext call) {
            if (indexed) {
                place(item);
                return;
            }
            if (!fixed) {
                // The mistake: the index is ready within a tick, so one parking place seemed enough.
                parked.clear();
            }
            parked.add(item);
        }

        private void place(int item) {
            slots.put(slots.size(), item);
        }
    }

    @Override
    public String id() {
        return "Z11";
    }

    @Override
    public String mistake() {
        return "one parking place while an index is rebuilt";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        Game game = Game.builder()
                .component(Locker.class, node -> new Locker(fixed))
                .build();
        Cluster cluster = Cluster.of(game).workers(2).players("alice").start(sim);
        List<Replicas<Locker>> lockers = Several.spawn(cluster, "locker", Locker.class);
        Client alice = cluster.client("alice");
        int[] deposited = {0};

        sim.explore()
                .action("deposit", () -> lockers, locker -> locker.runOn(alice, it -> it.deposit.call(deposited[0]++)))
                .pace(ofMillis(500))
                .faults(cluster.handovers(), cluster.joins())
                .model("every deposit is kept", () -> deposited[0], () -> Several.sum(lockers, it -> it.slots.size()))
                .runFor(ofSeconds(10));
    }

    @Override
    public void shortestPlan(Replay plan) {
        plan.at("12ms").step("hand over", "locker-1", "worker-2");
        plan.at("15ms").step("deposit", "locker-1");
        plan.at("15ms").step("deposit", "locker-1");
    }
}

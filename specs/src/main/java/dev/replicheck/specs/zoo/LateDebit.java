package dev.replicheck.specs.zoo;

import static dev.replicheck.testkit.Faults.partitions;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc2;
import dev.replicheck.runtime.rpc.RpcOutcome;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;

/** A trade credits now and debits later from a local callback. A handover between the two makes ore from nothing. */
public final class LateDebit implements ZooBug {
    abstract static class Bag extends NetworkBehaviour {
        final NetworkVariable<Integer> ore = new NetworkVariable<>(0);
        final NetworkVariable<Integer> escrow = new NetworkVariable<>(0);
        final Rpc2<EntityRef<Bag>, Integer> give = Rpc.toAuthority().handle((to, count, context) -> {
            if (count > 0 && count <= ore.get()) {
                node().find(to, Bag.class).ifPresent(other -> trade(other, count));
            }
        });
        final Rpc<Integer> receive =
                Rpc.toAuthority().fromWorkersOnly().handle((count, context) -> ore.set(ore.get() + count));

        abstract void trade(Bag other, int count);
    }

    static final class Wrong extends Bag {
        @Override
        void trade(Bag other, int count) {
            other.receive.call(count);
            node().after(ofMillis(40), () -> {
                if (hasAuthority()) {
                    ore.set(ore.get() - count);
                }
            });
        }
    }

    static final class Right extends Bag {
        // A call finds the authority wherever it has gone, which a local callback does not.
        final Rpc<Integer> delivered =
                Rpc.toAuthority().fromWorkersOnly().handle((count, context) -> escrow.set(escrow.get() - count));

        @Override
        void trade(Bag other, int count) {
            ore.set(ore.get() - count);
            escrow.set(escrow.get() + count);
            other.receive.call(count).onOutcome(outcome -> {
                if (outcome == RpcOutcome.RAN) {
                    delivered.call(count);
                }
            });
        }
    }

    private static final Game GAME = Game.of(Wrong.class, Right.class);

    @Override
    public String id() {
        return "Z1";
    }

    @Override
    public String mistake() {
        return "a trade debits on a later tick, from a local callback";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        Class<? extends Bag> type = fixed ? Right.class : Wrong.class;
        Cluster cluster = Cluster.of(GAME).workers(2).players("alice", "bob").start(sim);
        Replicas<Bag> a = cluster.spawn(
                        Spawn.of("alice's bag", type).owner("alice").init(bag -> bag.ore.set(12)))
                .as(Bag.class);
        Replicas<Bag> b =
                cluster.spawn(Spawn.of("bob's bag", type).owner("bob")).as(Bag.class);
        cluster.settle();

        sim.eventually(
                "ore is conserved",
                () -> assertThat(ore(a.latest()) + ore(b.latest())).isEqualTo(12));
        sim.explore()
                .action(
                        "alice gives",
                        integers().between(1, 12),
                        count -> a.runOn(cluster.client("alice"), bag -> bag.give.call(b.ref(), count)))
                .action(
                        "bob gives",
                        integers().between(1, 12),
                        count -> b.runOn(cluster.client("bob"), bag -> bag.give.call(a.ref(), count)))
                .faults(cluster.handovers(), cluster.joins(), partitions())
                .runFor(ofSeconds(10));
    }

    @Override
    public void shortestPlan(Replay plan) {
        plan.at("0s").step("alice gives", 1);
        plan.at("0s").step("hand over", "alice's bag", "worker-2");
    }

    private static int ore(Bag bag) {
        return bag.ore.get() + bag.escrow.get();
    }
}

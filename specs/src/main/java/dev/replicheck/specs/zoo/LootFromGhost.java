package dev.replicheck.specs.zoo;

import static dev.replicheck.testkit.Faults.partitions;
import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.runtime.rpc.Rpc2;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.stream.IntStream;

/** Looting reads the chest, removes the coin and keeps it. On a ghost the removal is ignored, so the coin is taken twice. */
public final class LootFromGhost implements ZooBug {
    private static final int COINS = 8;

    static final class Chest extends NetworkBehaviour {
        final NetworkMap<Integer, String> coins = new NetworkMap<>();
        final Rpc2<Integer, EntityRef<Purse>> handOut = Rpc.toAuthority()
                .fromWorkersOnly()
                .handle((slot, to, context) -> node().find(to, Purse.class).ifPresent(purse -> {
                    if (coins.remove(slot) != null) {
                        purse.receiveCoin.call();
                    }
                }));
    }

    abstract static class Purse extends NetworkBehaviour {
        final NetworkVariable<Integer> coins = new NetworkVariable<>(0);
        final Rpc0 receiveCoin = Rpc.toAuthority().fromWorkersOnly().handle(context -> coins.set(coins.get() + 1));
        final Rpc2<EntityRef<Chest>, Integer> loot = Rpc.toAuthority()
                .handle((from, slot, context) -> node().find(from, Chest.class).ifPresent(chest -> take(chest, slot)));

        abstract void take(Chest chest, int slot);
    }

    static final class Wrong extends Purse {
        @Override
        void take(Chest chest, int slot) {
            if (chest.coins.containsKey(slot)) {
                chest.coins.remove(slot);
                coins.set(coins.get() + 1);
            }
        }
    }

    static final class Right extends Purse {
        @Override
        void take(Chest chest, int slot) {
            chest.handOut.call(slot, ref());
        }
    }

    private static final Game GAME = Game.of(Chest.class, Wrong.class, Right.class);

    @Override
    public String id() {
        return "Z6";
    }

    @Override
    public String mistake() {
        return "loot is removed on a ghost, and granted all the same";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        Class<? extends Purse> type = fixed ? Right.class : Wrong.class;
        Cluster cluster = Cluster.of(GAME).workers(2).players("alice").start(sim);
        Replicas<Chest> chest = cluster.spawn(Spawn.of("chest", Chest.class)
                .init(it -> IntStream.range(0, COINS).forEach(slot -> it.coins.put(slot, "gold"))));
        Replicas<Purse> purse =
                cluster.spawn(Spawn.of("purse", type).owner("alice")).as(Purse.class);
        cluster.settle();

        sim.eventually(
                "coins are conserved",
                () -> assertThat(chest.latest().coins.size()
                                + purse.latest().coins.get())
                        .isEqualTo(COINS));
        sim.explore()
                .action(
                        "loot slot",
                        integers().between(0, COINS - 1),
                        slot -> purse.runOn(cluster.client("alice"), it -> it.loot.call(chest.ref(), slot)))
                .faults(cluster.handovers(), cluster.joins(), partitions())
                .runFor(ofSeconds(10));
    }

    @Override
    public void shortestPlan(Replay plan) {
        plan.at("0s").step("hand over", "chest", "worker-2");
        plan.at("100ms").step("loot slot", 0);
    }
}

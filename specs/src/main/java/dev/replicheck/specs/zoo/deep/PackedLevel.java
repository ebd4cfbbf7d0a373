package dev.replicheck.specs.zoo.deep;

import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.RpcContext;
import dev.replicheck.specs.zoo.ZooBug;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;

/** Needs a level of 16, where one rune in four adds a level and the others cost three. It takes no fault. */
final class PackedLevel implements ZooBug {
    private static int runeFor(int level) {
        return (level * 7 + level / 3) % 4;
    }

    static final class Sword extends NetworkBehaviour {
        final NetworkVariable<Integer> level = new NetworkVariable<>(0);

        /** The rarity and the level in one number, for the client's icon. */
        final NetworkVariable<Integer> icon = new NetworkVariable<>(0);

        final Rpc<Integer> enchant = Rpc.toAuthority().handle(this::onEnchant);

        private final int levelBits;

        Sword(boolean fixed) {
            // The mistake: four bits were enough when ten was the highest level.
            levelBits = fixed ? 16 : 4;
        }

        private void onEnchant(Integer rune, RpcContext call) {
            int now = level.get();
            level.set(rune == runeFor(now) ? now + 1 : Math.max(0, now - 3));
            icon.set(1 << levelBits | level.get());
        }

        int shownLevel() {
            return icon.get() & ((1 << levelBits) - 1);
        }
    }

    @Override
    public String id() {
        return "Z17";
    }

    @Override
    public String mistake() {
        return "an enchantment's level is packed into four bits";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        Game game =
                Game.builder().component(Sword.class, node -> new Sword(fixed)).build();
        Cluster cluster = Cluster.of(game).workers(2).players("alice").start(sim);
        Client alice = cluster.client("alice");
        Replicas<Sword> sword = cluster.spawn(Spawn.of("sword", Sword.class).owner("alice"));
        cluster.settle();

        sim.always(
                "the icon shows the level",
                () -> sword.latest().shownLevel() == sword.latest().level.get());
        sim.explore()
                .action("enchant", integers().between(0, 3), rune -> sword.runOn(alice, it -> it.enchant.call(rune)))
                .faults(cluster.handovers(), cluster.reconnects())
                .runFor(ofSeconds(10));
    }

    @Override
    public void shortestPlan(Replay plan) {
        for (int level = 0; level < 16; level++) {
            plan.at("0s").step("enchant", runeFor(level));
        }
    }
}

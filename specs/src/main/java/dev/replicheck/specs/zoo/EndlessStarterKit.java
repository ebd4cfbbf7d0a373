package dev.replicheck.specs.zoo;

import static dev.replicheck.testkit.Faults.partitions;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;

/** {@code onNetworkSpawn} adds a starter kit. It also runs after a restore, so every crash grants the kit again. */
public final class EndlessStarterKit implements ZooBug {
    private static final int KIT = 3;

    abstract static class Hero extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> potions = new NetworkVariable<>(0);

        @Persist
        final NetworkVariable<Integer> drunk = new NetworkVariable<>(0);

        final void drink() {
            if (potions.get() > 0) {
                potions.set(potions.get() - 1);
                drunk.set(drunk.get() + 1);
            }
        }
    }

    static final class Wrong extends Hero {
        @Override
        protected void onNetworkSpawn() {
            if (hasAuthority()) {
                potions.set(potions.get() + KIT);
            }
        }
    }

    static final class Right extends Hero {
        @Persist
        final NetworkVariable<Boolean> equipped = new NetworkVariable<>(false);

        @Override
        protected void onNetworkSpawn() {
            if (hasAuthority() && !equipped.get()) {
                equipped.set(true);
                potions.set(potions.get() + KIT);
            }
        }
    }

    private static final Game GAME = Game.of(Wrong.class, Right.class);

    @Override
    public String id() {
        return "Z9";
    }

    @Override
    public String mistake() {
        return "onNetworkSpawn grants a starter kit, also after a restore";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        Class<? extends Hero> type = fixed ? Right.class : Wrong.class;
        Cluster cluster = Cluster.of(GAME).workers(2).players("alice").start(sim);
        Replicas<Hero> hero = cluster.spawn(Spawn.of("hero", type).persistent()).as(Hero.class);
        cluster.settle();

        sim.eventually(
                "there is one starter kit",
                () -> assertThat(hero.latest().potions.get()
                                + hero.latest().drunk.get())
                        .isEqualTo(KIT));
        sim.explore()
                .action("drink", () -> hero.onAuthority(Hero::drink))
                .faults(cluster.handovers(), cluster.crashes(), partitions())
                .runFor(ofSeconds(10));
    }

    @Override
    public void shortestPlan(Replay plan) {
        plan.at("0s").step("clean restart", "worker-1");
    }
}

package dev.replicheck.specs.zoo.deep;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.specs.zoo.ZooBug;
import dev.replicheck.testkit.Faults;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import net.jqwik.api.Arbitraries;

/** Needs six handovers of a monk who meditates all the while, when nearly every order makes him stop. */
final class StackedAura implements ZooBug {
    enum Pose {
        WALK,
        RUN,
        JUMP,
        FIGHT,
        SWIM,
        MEDITATE
    }

    private static final int BASE_ARMOUR = 10;
    private static final int AURA = 10;

    static final class Monk extends NetworkBehaviour {
        final NetworkVariable<Pose> pose = new NetworkVariable<>(Pose.WALK);
        final NetworkVariable<Integer> armour = new NetworkVariable<>(BASE_ARMOUR);
        final NetworkVariable<Integer> harmlessHits = new NetworkVariable<>(0);

        private final boolean fixed;

        Monk(boolean fixed) {
            this.fixed = fixed;
        }

        void take(Pose next) {
            pose.set(next);
            armour.set(next == Pose.MEDITATE ? BASE_ARMOUR + AURA : BASE_ARMOUR);
        }

        void hit() {
            if (armour.get() >= 80) {
                harmlessHits.set(harmlessHits.get() + 1);
            }
            take(Pose.FIGHT);
        }

        @Override
        protected void onGainedAuthority() {
            // The mistake: the armour that arrived has the aura in it already.
            if (!fixed && pose.get() == Pose.MEDITATE) {
                armour.set(armour.get() + AURA);
            }
        }
    }

    @Override
    public String id() {
        return "Z20";
    }

    @Override
    public String mistake() {
        return "an aura is applied again at each handover";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        Game game =
                Game.builder().component(Monk.class, node -> new Monk(fixed)).build();
        Cluster cluster = Cluster.of(game).workers(2).start(sim);
        Replicas<Monk> monk = cluster.spawn("monk", Monk.class);

        sim.eventually(
                "every hit hurts",
                () -> assertThat(monk.latest().harmlessHits.get()).isZero());
        sim.explore()
                .action("order", Arbitraries.of(Pose.class), pose -> monk.onAuthority(it -> it.take(pose)))
                .weight(5)
                .action("hit", () -> monk.onAuthority(Monk::hit))
                .pace(ofMillis(25))
                .faults(cluster.handovers(), Faults.partitions())
                .runFor(ofSeconds(10));
    }

    @Override
    public void shortestPlan(Replay plan) {
        plan.at("0s").step("order", Pose.MEDITATE);
        for (int handover = 1; handover <= 6; handover++) {
            plan.at(handover + "s").step("hand over", "monk", "worker-" + (1 + handover % 2));
        }
        plan.at("7s").step("hit");
    }
}

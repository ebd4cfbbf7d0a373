package dev.replicheck.specs.zoo.deep;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.specs.zoo.ZooBug;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;
import java.util.stream.IntStream;

/** Needs three raiders, each on an entity of its own, to be fully charged at once, where a miss drains one's charge. */
final class UnevenRaid implements ZooBug {
    private static final int FULL = 4;

    static final class Raider extends NetworkBehaviour {
        final NetworkVariable<Integer> charge = new NetworkVariable<>(0);
        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

        void strike(int spot) {
            charge.set(spot == charge.get() % 3 ? Math.min(FULL, charge.get() + 1) : 0);
        }
    }

    @Override
    public String id() {
        return "Z25";
    }

    @Override
    public String mistake() {
        return "a raid's bonus is split with its remainder dropped";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        Cluster cluster = Cluster.of(Game.of(Raider.class)).players("alice").start(sim);
        List<Replicas<Raider>> raid = IntStream.rangeClosed(1, 3)
                .mapToObj(number -> cluster.spawn("raider-" + number, Raider.class))
                .toList();

        sim.eventually(
                "each bonus of 100 is paid in full",
                () -> assertThat(raid.stream()
                                        .mapToInt(it -> it.latest().gold.get())
                                        .sum()
                                % 100)
                        .isZero());
        sim.explore()
                .action("strike", step -> {
                    Replicas<Raider> raider = step.pick(raid);
                    int spot = step.between(0, 3);
                    raider.onAuthority(it -> it.strike(spot));
                })
                .weight(5)
                .action("unleash", () -> unleash(raid, fixed))
                .faults(cluster.reconnects())
                .runFor(ofSeconds(10));
    }

    private static void unleash(List<Replicas<Raider>> raid, boolean fixed) {
        if (raid.stream().allMatch(it -> it.latest().charge.get() == FULL)) {
            for (Replicas<Raider> raider : raid) {
                // The mistake: three shares of 33 are not 100.
                int share = 100 / raid.size() + (fixed && raider == raid.get(0) ? 100 % raid.size() : 0);
                raider.onAuthority(it -> {
                    it.charge.set(0);
                    it.gold.set(it.gold.get() + share);
                });
            }
        }
    }

    @Override
    public void shortestPlan(Replay plan) {
        for (int strike = 0; strike < 3 * FULL; strike++) {
            plan.at("0s").step("strike", "raider-" + (1 + strike / FULL), strike % FULL % 3);
        }
        plan.at("0s").step("unleash");
    }
}

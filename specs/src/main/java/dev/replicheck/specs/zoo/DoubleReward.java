package dev.replicheck.specs.zoo;

import static dev.replicheck.testkit.Faults.partitions;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;

/** A listener is added at each gain of authority and never cancelled. After a handover and back, it pays twice. */
public final class DoubleReward implements ZooBug {
    private static final int REWARD = 10;

    abstract static class Quest extends NetworkBehaviour {
        final NetworkMap<Integer, String> trophies = new NetworkMap<>();
        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

        final Subscription payForTrophies() {
            return trophies.onChanged(change -> {
                if (hasAuthority()) {
                    gold.set(gold.get() + REWARD);
                }
            });
        }
    }

    static final class Wrong extends Quest {
        @Override
        protected void onGainedAuthority() {
            payForTrophies();
        }
    }

    static final class Right extends Quest {
        private Subscription payments = () -> {};

        @Override
        protected void onGainedAuthority() {
            payments = payForTrophies();
        }

        @Override
        protected void onLostAuthority() {
            payments.cancel();
        }
    }

    private static final Game GAME = Game.of(Wrong.class, Right.class);

    @Override
    public String id() {
        return "Z3";
    }

    @Override
    public String mistake() {
        return "a listener from onGainedAuthority is never cancelled";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        Class<? extends Quest> type = fixed ? Right.class : Wrong.class;
        Cluster cluster = Cluster.of(GAME).workers(2, 3).players("alice").start(sim);
        Replicas<Quest> quest = cluster.spawn("quest", type).as(Quest.class);

        sim.eventually(
                "each trophy pays once",
                () -> assertThat(quest.latest().gold.get())
                        .isEqualTo(REWARD * quest.latest().trophies.size()));
        sim.explore()
                .action("win a trophy", () -> quest.onAuthority(it -> it.trophies.put(it.trophies.size(), "pelt")))
                .faults(cluster.handovers(), cluster.joins(), partitions())
                .runFor(ofSeconds(10));
    }

    @Override
    public void shortestPlan(Replay plan) {
        plan.choose("workers", 2);
        plan.at("0s").step("hand over", "quest", "worker-2");
        plan.at("100ms").step("hand over", "quest", "worker-1");
        plan.at("200ms").step("win a trophy");
    }
}

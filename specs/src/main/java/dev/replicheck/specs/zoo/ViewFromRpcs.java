package dev.replicheck.specs.zoo;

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

/** A client builds its view from RPCs alone, so one that joins late has the wrong one. */
public final class ViewFromRpcs implements ZooBug {
    abstract static class Scoreboard extends NetworkBehaviour {
        final NetworkVariable<Integer> score = new NetworkVariable<>(0);

        /** What the client draws. */
        int shown;

        void scoreGoal() {
            score.set(score.get() + 1);
        }
    }

    static final class Wrong extends Scoreboard {
        final Rpc0 goal = Rpc.toClients().handle(context -> shown++);

        @Override
        void scoreGoal() {
            super.scoreGoal();
            goal.call();
        }
    }

    static final class Right extends Scoreboard {
        @Override
        protected void onNetworkSpawn() {
            shown = score.get();
            score.onChanged((before, now) -> shown = now);
        }
    }

    private static final Game GAME = Game.of(Wrong.class, Right.class);

    @Override
    public String id() {
        return "Z4";
    }

    @Override
    public String mistake() {
        return "a client's view is built from RPCs only";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        Class<? extends Scoreboard> type = fixed ? Right.class : Wrong.class;
        Cluster cluster = Cluster.of(GAME).workers(2).players("alice").start(sim);
        Replicas<Scoreboard> board = cluster.spawn("scoreboard", type).as(Scoreboard.class);
        cluster.settle();

        sim.eventually("everyone sees the score", () -> {
            for (Client client : cluster.clients()) {
                assertThat(board.on(client).shown)
                        .as("the score on %s", client.name())
                        .isEqualTo(board.latest().score.get());
            }
        });
        sim.explore()
                .action("score a goal", () -> board.onAuthority(Scoreboard::scoreGoal))
                .faults(cluster.handovers(), cluster.joins())
                .runFor(ofSeconds(10));
    }

    @Override
    public void shortestPlan(Replay plan) {
        plan.at("0s").step("score a goal");
        plan.at("100ms").step("join", "guest-1");
    }
}

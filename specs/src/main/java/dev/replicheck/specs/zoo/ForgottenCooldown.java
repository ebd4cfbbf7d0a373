package dev.replicheck.specs.zoo;

import static dev.replicheck.testkit.Faults.partitions;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;

/** A cooldown lives in a plain field that is not in the handover state, so a handover resets it. */
public final class ForgottenCooldown implements ZooBug {
    private static final long COOLDOWN_TICKS = 120;

    static class Wrong extends NetworkBehaviour {
        /** The tick of each cast, by its number. */
        final NetworkMap<Integer, Long> casts = new NetworkMap<>();

        long readyAt;

        void cast() {
            if (node().tick() >= readyAt) {
                readyAt = node().tick() + COOLDOWN_TICKS;
                casts.put(casts.size(), node().tick());
            }
        }
    }

    static final class Right extends Wrong {
        @Override
        protected void writeHandoverState(ByteWriter out) {
            out.writeLong(readyAt);
        }

        @Override
        protected void readHandoverState(ByteReader in) {
            readyAt = in.readLong();
        }
    }

    private static final Game GAME = Game.of(Wrong.class, Right.class);

    @Override
    public String id() {
        return "Z2";
    }

    @Override
    public String mistake() {
        return "a cooldown is not in the handover state";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        Class<? extends Wrong> type = fixed ? Right.class : Wrong.class;
        Cluster cluster = Cluster.of(GAME).workers(2).players("alice").start(sim);
        Replicas<Wrong> wand = cluster.spawn("wand", type).as(Wrong.class);

        sim.eventually("casts keep their cooldown", () -> {
            List<Long> ticks = wand.latest().casts.values().stream().sorted().toList();
            for (int i = 1; i < ticks.size(); i++) {
                assertThat(ticks.get(i) - ticks.get(i - 1))
                        .as("ticks between two casts")
                        .isGreaterThanOrEqualTo(COOLDOWN_TICKS);
            }
        });
        sim.explore()
                .action("cast", () -> wand.onAuthority(Wrong::cast))
                .faults(cluster.handovers(), cluster.joins(), partitions())
                .runFor(ofSeconds(10));
    }

    @Override
    public void shortestPlan(Replay plan) {
        plan.at("0s").step("cast");
        plan.at("0s").step("hand over", "wand", "worker-2");
        plan.at("100ms").step("cast");
    }
}

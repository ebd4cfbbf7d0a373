package dev.replicheck.specs.zoo.rare;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.runtime.rpc.RpcContext;
import dev.replicheck.specs.zoo.ZooBug;
import dev.replicheck.testkit.Faults;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.time.Duration;
import java.util.List;

/** Needs a handover to start while a tip waits in its batch, and then to fail, so that the old worker wins it. */
final class OwnStateSkipped implements ZooBug {
    static final class TipJar extends NetworkBehaviour {
        private static final int BATCH_TICKS = 6;

        final NetworkVariable<Integer> coins = new NetworkVariable<>(0);
        final Rpc0 tip = Rpc.toAuthority().fromAnyClient().handle(this::onTip);

        private final boolean fixed;
        private int batch;

        TipJar(boolean fixed) {
            this.fixed = fixed;
        }

        private void onTip(RpcContext call) {
            batch++;
        }

        @Override
        protected void onNetworkTick(Duration delta) {
            if (batch > 0 && node().tick() % BATCH_TICKS == 0) {
                coins.set(coins.get() + batch);
                batch = 0;
            }
        }

        @Override
        protected void writeHandoverState(ByteWriter out) {
            out.writeString(node().name());
            out.writeInt(batch);
            batch = 0;
        }

        @Override
        protected void readHandoverState(ByteReader in) {
            boolean ownState = in.readString().equals(node().name());
            int carried = in.readInt();
            // The mistake: a worker that gets its own state back is thought to have it still.
            if (fixed || !ownState) {
                batch = carried;
            }
        }
    }

    @Override
    public String id() {
        return "Z14";
    }

    @Override
    public String mistake() {
        return "state that comes back from a failed handover is skipped";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        Game game = Game.builder()
                .component(TipJar.class, node -> new TipJar(fixed))
                .build();
        Cluster cluster = Cluster.of(game).workers(2).players("alice").start(sim);
        List<Replicas<TipJar>> jars = Several.spawn(cluster, "jar", TipJar.class);
        Client alice = cluster.client("alice");
        int[] tipped = {0};

        sim.explore()
                .action("tip", () -> jars, jar -> tipped[0] += jar.runOn(alice, it -> it.tip.call()) ? 1 : 0)
                .pace(ofMillis(500))
                .faults(cluster.handovers(), Faults.resets())
                .model("every tip is counted", () -> tipped[0], () -> Several.sum(jars, it -> it.coins.get()))
                .runFor(ofSeconds(10));
    }

    @Override
    public void shortestPlan(Replay plan) {
        plan.at("0s").step("hand over", "jar-1", "worker-2");
        plan.at("0s").step("tip", "jar-1");
        plan.at("handover.freeze", "jar-1", 1).step("reset", "worker-2", "worker-1");
    }
}

package dev.replicheck.specs.zoo;

import static dev.replicheck.testkit.Faults.partitions;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.runtime.rpc.RpcCall;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.time.Duration;

/** A client retries a purchase after a time-out as a new call. The first one was only late, so the player pays twice. */
public final class RetriedPurchase implements ZooBug {
    private static final Duration PATIENCE = ofMillis(500);

    abstract static class Wallet extends NetworkBehaviour {
        final NetworkVariable<Integer> spent = new NetworkVariable<>(0);
        final Rpc0 buy = Rpc.toAuthority().handle(context -> spent.set(spent.get() + 1));

        /** How often the player has pressed the button, on the client. */
        int clicks;

        final void click() {
            clicks++;
            order();
        }

        abstract void order();
    }

    static final class Wrong extends Wallet {
        @Override
        void order() {
            RpcCall call = buy.call();
            node().after(PATIENCE, () -> {
                if (call.outcome().isEmpty()) {
                    buy.call();
                }
            });
        }
    }

    static final class Right extends Wallet {
        // The runtime repeats a reliable call itself, and runs it once.
        @Override
        void order() {
            buy.call();
        }
    }

    private static final Game GAME = Game.of(Wrong.class, Right.class);

    @Override
    public String id() {
        return "Z7";
    }

    @Override
    public String mistake() {
        return "a purchase is retried as a new call";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        Class<? extends Wallet> type = fixed ? Right.class : Wrong.class;
        Cluster cluster = Cluster.of(GAME).workers(2).players("alice").start(sim);
        Client alice = cluster.client("alice");
        Replicas<Wallet> wallet =
                cluster.spawn(Spawn.of("wallet", type).owner("alice")).as(Wallet.class);
        cluster.settle();

        sim.eventually(
                "each click pays once",
                () -> assertThat(wallet.latest().spent.get()).isEqualTo(wallet.on(alice).clicks));
        sim.explore()
                .action("click buy", () -> wallet.runOn(alice, Wallet::click))
                .faults(cluster.handovers(), cluster.reconnects(), partitions())
                .runFor(ofSeconds(10));
    }

    @Override
    public void shortestPlan(Replay plan) {
        plan.at("0s").step("isolate", "gateway-1", "1s");
        plan.at("0s").step("click buy");
    }
}

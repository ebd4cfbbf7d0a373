package dev.replicheck.specs.zoo.rare;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.PendingSave;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.runtime.rpc.RpcContext;
import dev.replicheck.specs.zoo.ZooBug;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Needs a purchase while an earlier one's save is in flight, and then a crash of that worker before the next save. */
final class SharedReceipt implements ZooBug {
    static final class Shop extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> sold = new NetworkVariable<>(0);

        final Rpc0 buy = Rpc.toAuthority().fromAnyClient().handle(this::onBuy);

        private final boolean fixed;
        private final Map<String, Integer> charged;
        private @Nullable PendingSave save;

        Shop(boolean fixed, Map<String, Integer> charged) {
            this.fixed = fixed;
            this.charged = charged;
        }

        private void onBuy(RpcContext call) {
            int receipt = sold.get() + 1;
            String shop = entity().name();
            sold.set(receipt);
            // The mistake: a save that is still pending is thought to cover this write too.
            if (fixed || save == null || save.isSaved()) {
                save = whenSaved();
            }
            save.then(() -> charged.merge(shop, receipt, Math::max));
        }
    }

    @Override
    public String id() {
        return "Z15";
    }

    @Override
    public String mistake() {
        return "a purchase waits on a save that has already left";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        // Stands for a payment provider, which no crash of the cluster makes forget.
        Map<String, Integer> charged = new TreeMap<>();
        Game game = Game.builder()
                .component(Shop.class, node -> new Shop(fixed, charged))
                .build();
        Cluster cluster = Cluster.of(game).workers(2).players("alice").start(sim);
        List<Replicas<Shop>> shops = Several.spawn(
                cluster, number -> Spawn.of("shop-" + number, Shop.class).persistent());
        Client alice = cluster.client("alice");
        sim.always("what was charged for stays sold", () -> {
            for (Replicas<Shop> shop : shops) {
                int receipts = charged.getOrDefault(shop.name(), 0);
                if (receipts > 0 && shop.latest().sold.get() < receipts) {
                    assertThat(shop.latest().sold.get()).as(shop.name()).isGreaterThanOrEqualTo(receipts);
                }
            }
        });

        sim.explore()
                .action("buy", () -> shops, shop -> shop.runOn(alice, it -> it.buy.call()))
                .pace(ofMillis(500))
                .faults(cluster.crashes())
                .runFor(ofSeconds(10));
    }

    @Override
    public void shortestPlan(Replay plan) {
        plan.at("0s").step("buy", "shop-1");
        plan.at("publish", "shop-1", 1).step("buy", "shop-1");
        plan.at("saved", "shop-1", 1).step("crash worker", "worker-1", "20ms");
    }
}

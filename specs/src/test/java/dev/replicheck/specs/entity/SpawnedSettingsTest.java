package dev.replicheck.specs.entity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.WorkerNode;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.reflect.Setting;
import dev.replicheck.runtime.reflect.Settings;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;

/** Settings of entities that are on the network. */
@Tag("E5")
class SpawnedSettingsTest {
    interface Before {
        record WideMuzzle(int x, int spread) {}

        final class Gun extends NetworkBehaviour {
            @Setting
            WideMuzzle main = new WideMuzzle(1, 2);

            @Setting
            List<WideMuzzle> spares = List.of(new WideMuzzle(3, 4));

            @Setting
            Map<String, WideMuzzle> named = Map.of("aft", new WideMuzzle(5, 6));
        }
    }

    interface After {
        record Muzzle(int x) {}

        final class Gun extends NetworkBehaviour {
            @Setting
            Muzzle main = new Muzzle(0);

            @Setting
            List<Muzzle> spares = List.of();

            @Setting
            Map<String, Muzzle> named = Map.of();
        }
    }

    static final class Shop extends NetworkBehaviour {
        @Setting
        String sign = "";

        @Setting
        final NetworkMap<String, Integer> stock = new NetworkMap<>(40);
    }

    private static final Cluster.Builder SHOPS = Cluster.of(Game.of(Shop.class));

    @SimTest(seeds = 1)
    @Tag("P5")
    void aMemberThatABuildHasDroppedDoesNotStopARestore(Simulation sim) {
        Cluster cluster = Cluster.of(Game.of(Before.Gun.class)).start(sim);
        cluster.spawn(Spawn.of("gun", Before.Gun.class).persistent());
        cluster.settle();

        cluster.redeploy(Game.of(After.Gun.class));
        cluster.settle();

        After.Gun gun = cluster.find("gun", After.Gun.class).latest();
        assertThat(List.of(gun.main, gun.spares.get(0), gun.named.get("aft")))
                .extracting(After.Muzzle::x)
                .containsExactly(1, 3, 5);
    }

    @SimTest(seeds = 1)
    void anEditThatWouldOverfillAMapChangesNothing(Simulation sim) {
        Replicas<Shop> shop =
                SHOPS.start(sim).spawn(Spawn.of("shop", Shop.class).init(it -> it.stock.put("ore", 1)));

        shop.onAuthority(it -> assertThatThrownBy(() -> Settings.of(it).set("stock", Map.of("x".repeat(50), 1)))
                .hasMessageContaining("passes its limit of 40"));

        assertThat(shop.latest().stock).containsOnly(entry("ore", 1));
    }

    @SimTest(seeds = 1)
    void plainSettingsThatAreTooLargeNameTheirComponent(Simulation sim) {
        Cluster cluster = SHOPS.start(sim);

        assertThatThrownBy(() -> cluster.spawn(Spawn.of("inn", Shop.class).init(it -> it.sign = "x".repeat(70_000))))
                .hasMessageContainingAll("'inn' cannot be spawned", "65,535 bytes", "those of Shop take 700");
    }

    @SimTest(seeds = 1)
    void anEntityThatWasRefusedForItsSettingsSpawnsOnceTheyFit(Simulation sim) {
        Cluster cluster = SHOPS.start(sim);
        cluster.join("alice");
        WorkerNode node = cluster.worker(1).node();

        cluster.worker(1).run(() -> {
            Shop shop = node.create(Shop.class);
            Entity inn = node.newEntity("inn").add(shop);
            shop.sign = "x".repeat(70_000);
            assertThatThrownBy(() -> node.spawn(inn)).hasMessageContaining("'inn' cannot be spawned");

            shop.sign = "Inn";
            shop.stock.put("ale", 1);
            node.spawn(inn);
        });
        cluster.settle();

        assertThat(cluster.find("inn", Shop.class).on(cluster.client("alice")).stock)
                .containsOnly(entry("ale", 1));
    }

    @SimTest(seeds = 1)
    @Tag("E1")
    void aNodeListsEveryComponentOfATypeAndNotOnlyEachEntitysFirst(Simulation sim) {
        Cluster cluster = SHOPS.start(sim);
        WorkerNode node = cluster.worker(1).node();

        cluster.worker(1)
                .run(() -> node.spawn(
                        node.newEntity("mall").add(node.create(Shop.class)).add(node.create(Shop.class))));

        assertThat(node.all(Shop.class)).hasSize(2);
    }
}

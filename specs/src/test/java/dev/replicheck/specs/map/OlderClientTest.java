package dev.replicheck.specs.map;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** Protocol 21 has maps, and protocol 20 has everything else. */
@Tag("M19")
class OlderClientTest {
    static final class Shop extends NetworkBehaviour {
        final NetworkMap<Integer, String> stock = new NetworkMap<>();
        final NetworkVariable<String> sign = new NetworkVariable<>("closed");
        final Rpc<String> cry = Rpc.toClients().handle((words, context) -> this.heard.add(words));
        final List<String> heard = new ArrayList<>();
    }

    static final Cluster.Builder CLUSTER = Cluster.of(Game.of(Shop.class)).workers(2);

    @SimTest(seeds = 3)
    void aClientOfProtocol20GetsNoMapDataAndEverythingElse(Simulation sim) {
        Cluster cluster = CLUSTER.start(sim);
        Replicas<Shop> shop = cluster.spawn(Spawn.of("shop", Shop.class).init(it -> it.stock.put(1, "lantern")));
        Wiretap wire = cluster.tap();
        Client old = cluster.join(Player.named("old").protocol(20));
        Client current = cluster.join(Player.named("current").protocol(21));
        cluster.settle();

        shop.onAuthority(it -> it.stock.put(2, "compass"));
        cluster.tick();
        cluster.handOver(shop, cluster.worker(2));
        cluster.settle();
        shop.onAuthority(it -> it.sign.set("open"));
        shop.onAuthority(it -> it.cry.call("Fresh fish!"));
        cluster.settle();

        assertThat(wire.to(old)).neverSawText("lantern").neverSawText("compass");
        assertThat(shop.on(old).stock).isEmpty();
        assertThat(shop.on(old).sign.get()).isEqualTo("open");
        assertThat(shop.on(old).heard).containsExactly("Fresh fish!");
        assertThat(shop.on(current).stock).hasSize(2);
    }

    @SimTest(seeds = 1)
    void anyOtherVersionIsRefusedWithTheAcceptedRange(Simulation sim) {
        Cluster cluster = CLUSTER.start(sim);

        for (int version : List.of(19, 22)) {
            Client client = cluster.join(Player.named("player-" + version).protocol(version));
            sim.runUntil("a refusal", () -> client.refusal().isPresent());

            assertThat(client.refusal().orElseThrow()).contains("" + version, "20 to 21");
            assertThat(client.isConnected()).isFalse();
        }
    }
}

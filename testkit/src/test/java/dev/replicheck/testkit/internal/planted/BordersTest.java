package dev.replicheck.testkit.internal.planted;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;
import java.util.stream.IntStream;

/** Specs of views and thin lines that assert nothing, so that only an invariant can fail them. */
class BordersTest {
    static final class Beacon extends NetworkBehaviour {
        final NetworkVariable<String> signal = new NetworkVariable<>("");
        final NetworkMap<Integer, byte[]> load = new NetworkMap<>(1 << 20);
        final Rpc0 flash = Rpc.toClients().handle(context -> {});

        void flashAt(float x) {
            entity().get(TransformComponent.class).setPosition(new Vec3(x, 0, 0));
            signal.set("at " + x);
            flash.call();
        }
    }

    private static final Game GAME = Game.of(Beacon.class);

    @SimTest(seeds = 1)
    void beaconsCrossBordersAndAClientLies(Simulation sim) {
        Cluster cluster = Cluster.of(GAME.toBuilder().interest(20, 30).build())
                .players("alice")
                .start(sim);
        cluster.spawn(beacon("avatar").owner("alice").at(Vec3.ZERO));
        cluster.spawn(beacon("far").at(new Vec3(100, 0, 0)));
        cluster.spawn(beacon("nearly in range").at(new Vec3(25, 0, 0)));
        Replicas<Beacon> roamer = cluster.spawn(beacon("roamer").at(Vec3.ZERO));
        Replicas<Beacon> match =
                cluster.spawn(beacon("match").visibleTo(Audience.OWNER).owner("alice"));
        Replicas<Beacon> flag = cluster.spawn(beacon("flag").within(match.ref()).at(Vec3.ZERO));
        cluster.settle();

        for (float x : new float[] {100, 0}) {
            roamer.onAuthority(it -> it.flashAt(x));
            cluster.settle();
        }
        match.onAuthority(it -> it.binding().setOwner("bob"));
        flag.onAuthority(it -> it.flashAt(1));
        cluster.settle();
        sim.inject(cluster.lyingClients());
        sim.runFor(ofSeconds(2));
    }

    @SimTest(seeds = 1)
    void beaconsChangeFasterThanALineCarries(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).start(sim);
        cluster.join(Player.named("alice").links(Links.lan().withBandwidth(100_000)));
        List<Replicas<Beacon>> beacons = IntStream.range(0, 20)
                .mapToObj(i -> cluster.spawn(beacon("beacon " + i)))
                .toList();
        cluster.settle();

        for (int round = 0; round < 40; round++) {
            String signal = round + ".".repeat(8_000);
            beacons.forEach(beacon -> beacon.onAuthority(it -> it.signal.set(signal)));
            sim.runFor(ofMillis(200));
        }
    }

    @SimTest(seeds = 1)
    void aLineIsFullForMostOfAMinute(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).start(sim);
        Client alice = cluster.join(Player.named("alice").links(Links.lan().withBandwidth(1_000)));
        cluster.settle();

        cluster.spawn(beacon("beacon")
                .init(it -> IntStream.range(0, 6).forEach(i -> it.load.put(i, new byte[50_000]))));
        sim.runFor(ofSeconds(45));
        sim.links(alice.host(), Links.lan());
        alice.reconnect();
    }

    private static Spawn<Beacon> beacon(String name) {
        return Spawn.of(name, Beacon.class);
    }
}

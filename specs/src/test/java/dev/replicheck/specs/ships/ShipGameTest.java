package dev.replicheck.specs.ships;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.bus.BusConnection;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.Explorer;
import dev.replicheck.testkit.Faults;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.Step;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

class ShipGameTest {
    private static final Cluster.Builder SEA =
            Cluster.of(ShipGame.GAME).workers(2).players("alice", "bob").load(ShipGame.STRAIT);

    /** Anywhere at sea, and often on a border between containers. */
    private static final Arbitrary<Integer> COORDINATES =
            Arbitraries.oneOf(integers().between(0, 200), integers().between(85, 115));

    @SimTest(seeds = 3)
    void thePilotFiresEveryGunAndEveryoneSeesIt(Simulation sim) {
        Cluster cluster = SEA.start(sim);
        Client alice = cluster.client("alice");
        Client bob = cluster.client("bob");
        Replicas<Ship> valiant = cluster.find("valiant/body/hull", Ship.class);
        List<String> heard = new ArrayList<>();
        BusConnection ears =
                bob.node().context().buses().on(VolleyListener.BUS).connect((ship, pilot) -> heard.add(pilot));

        valiant.runOn(alice, Ship::board);
        cluster.settle();
        valiant.runOn(bob, Ship::board);
        valiant.runOn(bob, Ship::fire);
        valiant.runOn(alice, Ship::fire);
        cluster.settle();
        ears.disconnect();

        assertThat(valiant.on(bob).pilot()).contains("alice");
        assertThat(heard).containsExactly("alice");
        assertThat(bob.node().all(Gun.class))
                .extracting(gun -> gun.entity().name() + ": " + gun.shots() + " of " + gun.calibre())
                .containsExactlyInAnyOrder(
                        "swift/bow/barrel: 0 of 6", "valiant/body/bow/barrel: 1 of 6", "valiant/stern/barrel: 1 of 24");
    }

    @SimTest(seeds = 3)
    void aShipCrossesIntoAnotherWorkersContainerWithItsGunAndItsPilot(Simulation sim) {
        Cluster cluster = SEA.start(sim);
        Client alice = cluster.client("alice");
        Replicas<Ship> swift = cluster.find("swift/hull", Ship.class);
        Replicas<Gun> gun = cluster.find("swift/bow/barrel", Gun.class);
        assertThat(swift).hasAuthority(cluster.worker(1));

        swift.runOn(alice, Ship::board);
        swift.runOn(alice, ship -> ship.steer(new Vec3(50, 0, 170)));
        sim.runFor(ofSeconds(2));
        swift.runOn(alice, Ship::fire);
        cluster.settle();

        assertThat(swift).hasAuthority(cluster.worker(2));
        assertThat(gun).hasAuthority(cluster.worker(2)).isNotOn(cluster.worker(1));
        assertThat(gun.as(TransformComponent.class).on(alice).position()).isEqualTo(new Vec3(50, 2, 178));
        assertThat(gun.on(alice).shots()).isEqualTo(1);
        assertThat(cluster.workers())
                .noneMatch(worker -> worker.node().context().wantsTicks());
    }

    @SimTest(seeds = 10)
    void everyShotThatIsOrderedIsFiredOnceWhileNothingCrashes(Simulation sim) {
        Cluster cluster = SEA.workers(2, 4).links(Links.mobile()).start(sim);

        sim.eventually(
                "shots fired equal shots ordered",
                () -> assertThat(shotsFired(cluster))
                        .isEqualTo(cluster.all(Ship.class).stream()
                                .mapToInt(ship -> ship.latest().shotsOrdered())
                                .sum()));
        sail(sim, cluster)
                .faults(cluster.handovers(), cluster.joins(), cluster.reconnects(), cluster.scaling())
                .faults(Faults.partitions(), Faults.resets(), Faults.holds())
                .runFor(ofSeconds(5));
    }

    @SimTest(seeds = 15)
    void theFleetStaysWholeUnderEveryKindOfFault(Simulation sim) {
        Cluster cluster = SEA.workers(2, 4).gateways(1, 2).links(Links.mobile()).start(sim);

        sim.eventually(
                "the level's ships are afloat",
                () -> assertThat(cluster.all(Ship.class))
                        .extracting(Replicas::name)
                        .containsOnlyOnce("swift/hull", "valiant/body/hull"));
        sail(sim, cluster).faults(cluster.everyFault()).runFor(ofSeconds(sim.choose("seconds", 3, 18)));
    }

    /** Lets players board, steer and fire at will, and checks what must hold whatever goes wrong. */
    private static Explorer sail(Simulation sim, Cluster cluster) {
        AtomicInteger volleysAsked = new AtomicInteger();
        List<Replicas<Ship>> ships = new ArrayList<>(cluster.all(Ship.class));
        ships.get(0).runOn(cluster.client("alice"), Ship::board);
        ships.get(1).runOn(cluster.client("bob"), Ship::board);

        sim.eventually(
                "no gun fires unasked",
                () -> assertThat(shotsFired(cluster)).isLessThanOrEqualTo(2 * volleysAsked.get()));
        sim.eventually(
                "every ship arrives",
                () -> assertThat(cluster.all(Engine.class))
                        .allSatisfy(engine ->
                                assertThat(engine.latest().destination()).isEmpty()));
        sim.eventually(
                "guns are on their ships", () -> cluster.all(Gun.class).forEach(gun -> assertMounted(cluster, gun)));
        sim.sometimes(
                "a gun fires",
                () -> volleysAsked.get() > 0 && ships.get(0).latest().shotsOrdered() > 0);

        Orders orders = new Orders(cluster, ships);
        return sim.explore()
                .pace(ofMillis(200))
                .action("steer", step -> {
                    Vec3 to = new Vec3(step.draw(COORDINATES), 0, step.draw(COORDINATES));
                    orders.give(step, ship -> ship.steer(to));
                })
                .weight(2)
                .action(
                        "fire",
                        step -> orders.give(step, ship -> {
                            volleysAsked.incrementAndGet();
                            ship.fire();
                        }))
                .weight(4)
                .action("board", step -> orders.give(step, Ship::board))
                .weight(2)
                .action("disembark", step -> orders.give(step, Ship::disembark))
                .action(
                        "launch",
                        COORDINATES,
                        COORDINATES,
                        (x, z) -> ships.add(
                                cluster.spawn(Spawn.of("sloop-" + ships.size(), ShipGame.SLOOP, "hull", Ship.class)
                                        .at(new Vec3(x, 0, z)))))
                .when(() -> ships.size() < 4 && cluster.canSpawn());
    }

    /** Reads the views, which know no parent, so it also checks what the gun's own authority has published. */
    private static void assertMounted(Cluster cluster, Replicas<Gun> gun) {
        TransformComponent mount = gun.as(TransformComponent.class).latest();
        // A crash soon after a launch can lose a hull and keep its gun, since nothing is saved across entities.
        cluster.find(gun.latest().ship(), Ship.class)
                .ifPresent(ship -> assertThat(mount.position())
                        .as(gun.name())
                        .isEqualTo(ship.as(TransformComponent.class)
                                .latest()
                                .position()
                                .plus(mount.localPosition())));
    }

    private static int shotsFired(Cluster cluster) {
        return cluster.all(Gun.class).stream()
                .mapToInt(gun -> gun.latest().shots())
                .sum();
    }

    private record Orders(Cluster cluster, List<Replicas<Ship>> ships) {
        void give(Step step, Consumer<Ship> order) {
            Replicas<Ship> ship = step.pick(ships, Replicas::name);
            ship.runOn(step.pick(cluster.clients(), Client::name), order);
        }
    }
}

package dev.replicheck.specs.frontier;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Containers;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.PlayerEvent;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.Step;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;

/** Every feature under every fault. The built-in invariants are the assertions. */
class FrontierTest {
    private static final int MOST_ROVERS = 8;
    private static final List<String> PLAYERS = List.of("alice", "bob");

    private static final Game GAME = Game.builder()
            .components(Rover.class)
            .containers(Containers.grid(2, 2, 50))
            .interest(40, 50)
            .tickRate(30)
            .onWorkerStart(worker -> worker.onPlayer(event -> {
                if (event.kind() == PlayerEvent.Kind.ASSIGNED) {
                    worker.spawn(rover(event.player() + "'s rover", new Vec3(50, 0, 50))
                            .owner(event.player()));
                }
            }))
            .build();

    private Cluster cluster;
    private int spawned;

    @BeforeEach
    void start(Simulation sim) {
        cluster = Cluster.of(GAME)
                .workers(2, 4)
                .gateways(2)
                .players("alice", "bob")
                .links(Links.mobile())
                .start(sim);
        cluster.spawn(rover("depot", new Vec3(40, 0, 40)).persistent().owner("alice"));
        cluster.settle();
    }

    @SimTest(seeds = 5)
    void everyInvariantHoldsUnderEveryFault(Simulation sim) {
        sim.explore()
                .pace(ofMillis(100))
                .action("drive", step -> {
                    Vec3 destination = anywhere(step);
                    onAnyCopy(step, rover -> rover.drive.call(destination));
                })
                .weight(4)
                .action("load", step -> {
                    int slot = step.between(0, 4);
                    onAnyCopy(step, rover -> rover.load.call(slot));
                })
                .weight(4)
                .action("unload", step -> {
                    int slot = step.between(0, 4);
                    onAnyCopy(step, rover -> rover.unload.call(slot));
                })
                .action("honk", step -> onAnyCopy(step, rover -> rover.honk.call()))
                .action("ram", step -> {
                    EntityRef<Rover> victim = anyRover(step).ref();
                    anyRover(step).onAuthority(rover -> rover.ram(victim));
                })
                .action("confide", step -> {
                    String player = step.pick(PLAYERS);
                    anyRover(step).onAuthority(rover -> rover.confideIn(player));
                })
                .action("sell", step -> {
                    String buyer = step.pick(PLAYERS);
                    anyRover(step).onAuthority(rover -> rover.binding().setOwner(buyer));
                })
                .action("teleport", step -> {
                    Vec3 place = anywhere(step);
                    anyRover(step).as(TransformComponent.class).onAuthority(it -> it.setPosition(place));
                })
                .action("spawn", this::spawn)
                .when(() -> cluster.canSpawn() && cluster.all(Rover.class).size() < MOST_ROVERS)
                .action("scrap", step -> onAnyCopy(step, rover -> rover.scrap.call()))
                .when(() -> cluster.all(Rover.class).size() > 3)
                .faults(cluster.everyFault())
                .runFor(ofSeconds(25));

        assertThat(cluster).hasConverged();
    }

    private void spawn(Step step) {
        Vec3 place = anywhere(step);
        boolean persistent = step.pick(List.of(false, true));
        Spawn<Rover> rover = rover("rover " + ++spawned, place);
        cluster.spawn(persistent ? rover.persistent() : rover);
    }

    private void onAnyCopy(Step step, Consumer<Rover> code) {
        Replicas<Rover> rover = anyRover(step);
        rover.runOn(step.pick(rover.holders()), code);
    }

    private Replicas<Rover> anyRover(Step step) {
        return step.pick(cluster.all(Rover.class));
    }

    private static Vec3 anywhere(Step step) {
        return new Vec3(step.between(0, 100), 0, step.between(0, 100));
    }

    private static Spawn<Rover> rover(String name, Vec3 position) {
        return Spawn.of(name, Rover.class).at(position);
    }
}

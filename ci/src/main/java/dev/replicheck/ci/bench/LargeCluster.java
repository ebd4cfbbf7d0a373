package dev.replicheck.ci.bench;

import static java.time.Duration.ofMillis;

import dev.replicheck.ci.standard.Crate;
import dev.replicheck.ci.standard.StandardCluster;
import dev.replicheck.ci.standard.Trials;
import dev.replicheck.runtime.Containers;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.simnet.Links;
import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.run.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * Simulated time over wall time for 1,000 clients on mobile links, 16 workers, 4 gateways and 10,000 entities, with
 * every invariant on, set-up included, in a cold JVM. Each client holds the 50 or so entities near its avatar. Each
 * avatar takes a step every second, and there are 1,000 map writes a second.
 */
@OutsideSimulation("It times simulations from outside")
final class LargeCluster implements Benchmark {
    private static final int CLIENTS = 1_000;
    private static final int ENTITIES = 10_000;
    private static final int SIDE = 4;
    private static final float CONTAINER = 500;
    private static final float WORLD = SIDE * CONTAINER;
    private static final float STEP = 10;
    private static final Game GAME = StandardCluster.GAME.toBuilder()
            .containers(Containers.grid(SIDE, SIDE, CONTAINER))
            .interest(80, 100)
            .build();

    private long nanosMeasuringTheHeap;

    @Override
    public String name() {
        return "compression-1000-clients";
    }

    @Override
    public double ratio() {
        long start = System.nanoTime();
        long cpu = Race.cpuNanos();
        Trials.pass(1, Settings.DEFAULTS, this::run);
        System.err.printf(Locale.ROOT, "  %.1f s of the thread's CPU time%n", (Race.cpuNanos() - cpu) / 1e9);
        return (double) StandardCluster.SPAN.toNanos() / (System.nanoTime() - start - nanosMeasuringTheHeap);
    }

    private void run(Simulation sim) {
        String[] players =
                IntStream.range(0, CLIENTS).mapToObj(it -> "player " + it).toArray(String[]::new);
        Cluster cluster = Cluster.of(GAME)
                .workers(SIDE * SIDE)
                .gateways(4)
                .players(players)
                .links(Links.mobile())
                .start(sim);
        List<String> workers =
                cluster.workers().stream().map(Worker::name).sorted().toList();
        RandomGenerator random = sim.random("workload");
        List<Replicas<Crate>> crates = new ArrayList<>();
        for (int i = 0; i < ENTITIES; i++) {
            Vec3 at = new Vec3(random.nextFloat() * WORLD, 0, random.nextFloat() * WORLD);
            String worker = workers.get(((int) (at.z() / CONTAINER)) * SIDE + (int) (at.x() / CONTAINER));
            Spawn<Crate> crate =
                    Spawn.of("crate " + i, Crate.class).init(Crate::fill).at(at).on(worker);
            crates.add(cluster.spawn(i < CLIENTS ? crate.owner(players[i]) : crate));
        }
        cluster.settle();

        World world = Run.of(sim).world();
        long end = world.now() + StandardCluster.SPAN.toNanos();
        StandardCluster.repeat(world, ofMillis(1), end, () -> {
            Crate.Stack stack = new Crate.Stack(random.nextInt(Crate.SLOTS), random.nextInt());
            crates.get(random.nextInt(ENTITIES)).onAuthority(crate -> crate.slots.put(stack.item(), stack));
            Vec3 step = new Vec3(2 * random.nextFloat() - 1, 0, 2 * random.nextFloat() - 1).times(STEP);
            crates.get(random.nextInt(CLIENTS))
                    .as(TransformComponent.class)
                    .onAuthority(avatar -> avatar.setPosition(avatar.position().plus(step)));
        });
        sim.runFor(StandardCluster.SPAN);
        long measuringSince = System.nanoTime();
        System.err.printf(
                Locale.ROOT,
                "  %,d MiB live, of a heap of %,d%n",
                StandardRuns.liveHeap() >> 20,
                Runtime.getRuntime().maxMemory() >> 20);
        nanosMeasuringTheHeap = System.nanoTime() - measuringSince;
    }
}

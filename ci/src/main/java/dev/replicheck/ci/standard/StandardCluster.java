package dev.replicheck.ci.standard;

import static java.time.Duration.ofSeconds;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.simnet.Links;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import dev.replicheck.testkit.internal.run.Run;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * Three workers at 60 Hz, one gateway, eight clients on mobile links and 20 entities with a 16-entry map each. There
 * are 50 writes a second, a handover every second, and a join or a leave every two.
 */
public final class StandardCluster {
    public static final Duration SPAN = ofSeconds(10);

    private static final int WORKERS = 3;
    private static final int ENTITIES = 20;
    private static final int WRITES_PER_SECOND = 50;
    private static final String[] PLAYERS = {"ann", "bob", "cy", "di", "ed", "flo", "gus", "hal"};
    private static final String RESTLESS_PLAYER = "hal";

    public static final Game GAME = Game.of(Crate.class);
    public static final Cluster.Builder SHAPE = shape(GAME);

    private final Simulation sim;
    private final Cluster cluster;
    private final int scale;
    private final int saved;
    private final List<Replicas<Crate>> crates = new ArrayList<>();
    private final RandomGenerator random;
    private int writes;

    /** Spawns {@code scale} times the standard's entities, which will get as many times its writes. */
    public StandardCluster(Simulation sim, Cluster cluster, int scale) {
        this(sim, cluster, scale, 0);
    }

    private StandardCluster(Simulation sim, Cluster cluster, int scale, int saved) {
        this.sim = sim;
        this.cluster = cluster;
        this.scale = scale;
        this.saved = saved;
        random = sim.random("workload");
        for (int i = 0; i < ENTITIES * scale; i++) {
            crates.add(cluster.spawn(crate(i).on(cluster.worker(i % WORKERS + 1).name())));
        }
    }

    /** Half of its entities are saved, and the others are replaced when lost, so that crashes leave work to do. */
    static StandardCluster forCrashes(Simulation sim, Cluster cluster) {
        return new StandardCluster(sim, cluster, 1, ENTITIES / 2);
    }

    /** The standard's nodes and links, for a game that has {@link Crate}. */
    public static Cluster.Builder shape(Game game) {
        return Cluster.of(game).workers(WORKERS).players(PLAYERS).links(Links.mobile());
    }

    /** Starts the standard cluster and runs its workload, with no faults. */
    public static void run(Simulation sim, int scale, Duration span) {
        new StandardCluster(sim, SHAPE.start(sim), scale).schedule(span);
        sim.runFor(span);
    }

    /** Sets the workload going. It keeps its rates exactly, which actions of an exploration would not. */
    public void schedule(Duration span) {
        World world = Run.of(sim).world();
        long end = world.now() + span.toNanos();
        repeat(world, ofSeconds(1).dividedBy((long) WRITES_PER_SECOND * scale), end, this::write);
        repeat(world, ofSeconds(1), end, this::handOver);
        repeat(world, ofSeconds(2), end, this::joinOrLeave);
        if (saved > 0) {
            repeat(world, ofSeconds(1), end, this::replaceLost);
        }
    }

    /** Runs a task in the middle of each period until the end. */
    public static void repeat(World world, Duration period, long end, Runnable task) {
        repeat(world, world.now() + period.toNanos() / 2, period.toNanos(), end, task);
    }

    private static void repeat(World world, long next, long period, long end, Runnable task) {
        if (next < end) {
            world.at(next, "the workload", () -> {
                task.run();
                repeat(world, next + period, period, end, task);
            });
        }
    }

    private Spawn<Crate> crate(int number) {
        Spawn<Crate> crate = Spawn.of("crate " + number, Crate.class).init(Crate::fill);
        return number < saved ? crate.persistent() : crate;
    }

    private void replaceLost() {
        for (int i = saved; i < crates.size(); i++) {
            if (!crates.get(i).exists() && cluster.canSpawn()) {
                crates.set(i, cluster.spawn(crate(i)));
            }
        }
    }

    private void write() {
        int slot = random.nextInt(Crate.SLOTS);
        Crate.Stack stack = new Crate.Stack(slot, ++writes);
        crates.get(random.nextInt(crates.size())).onAuthority(crate -> crate.slots.put(slot, stack));
    }

    private void handOver() {
        Replicas<?> crate = crates.get(random.nextInt(crates.size()));
        List<Worker> others = new ArrayList<>(cluster.workers());
        if (crate.hasAuthority()) {
            others.remove(crate.authority());
        }
        if (!others.isEmpty()) {
            cluster.handOver(crate, others.get(random.nextInt(others.size())));
        }
    }

    private void joinOrLeave() {
        Client client = cluster.client(RESTLESS_PLAYER);
        if (cluster.clients().contains(client)) {
            client.leave();
        } else {
            cluster.join(RESTLESS_PLAYER);
        }
    }
}

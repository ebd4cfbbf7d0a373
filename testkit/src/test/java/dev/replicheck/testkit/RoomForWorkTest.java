package dev.replicheck.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.DatagramPacket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** Measures, as a user could, how much work gets done under the faults that seeds draw. */
class RoomForWorkTest extends Searches {
    private static final Game GAME = Game.of(Counter.class);

    static final class Counter extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> count = new NetworkVariable<>(0);

        final Rpc<Integer> add = Rpc.toAuthority().fromAnyClient().handle((amount, context) -> added(amount));

        private void added(int amount) {
            count.set(count.get() + amount);
            CURRENT.get().ran(binding().line() > 1);
        }
    }

    private static final ThreadLocal<Seed> CURRENT = new ThreadLocal<>();

    /** What one seed did while it explored. A try counts even if there was no copy to call on. */
    private static final class Seed {
        final Simulation sim;
        Duration end = Duration.ZERO;
        int tries;
        int ran;
        int strikes;
        boolean ranAfterRestore;
        boolean ranAfterOutage;
        boolean lostLease;
        boolean overlapped;
        Duration lastRan = Duration.ZERO;

        Seed(Simulation sim) {
            this.sim = sim;
        }

        void ran(boolean restored) {
            if (sim.now().compareTo(end) <= 0) {
                ranAfterOutage |= ran > 0 && sim.now().minus(lastRan).toSeconds() >= 3;
                ranAfterRestore |= restored;
                lastRan = sim.now();
                ran++;
            }
        }
    }

    private final List<Seed> measured = new ArrayList<>();

    @Test
    void oneCounterUnderEveryFault() {
        cluster(40, 2, 1, 1, 30, Cluster::everyFault);

        assertWorkGetsDone();
        assertThat(share(it -> it.lostLease)).isGreaterThan(0.2);
        assertThat(share(it -> it.overlapped)).isGreaterThan(0.2);
        assertThat(share(it -> it.ranAfterOutage)).isGreaterThan(0.3);
        assertThat(share(it -> it.ranAfterRestore)).isGreaterThan(0.05);
    }

    @Test
    void aLargerGameUnderEveryFault() {
        cluster(8, 3, 4, 6, 30, Cluster::everyFault);

        assertWorkGetsDone();
    }

    @Test
    void aShortExploration() {
        cluster(40, 2, 1, 1, 5, Cluster::everyFault);

        assertWorkGetsDone();
    }

    @Test
    void aLongExploration() {
        cluster(4, 2, 1, 1, 120, Cluster::everyFault);

        assertWorkGetsDone();
        assertThat(share(it -> it.ranAfterRestore)).isGreaterThanOrEqualTo(0.5);
    }

    @Test
    void crashesOfTheOnlyWorker() {
        cluster(12, 1, 1, 1, 30, cluster -> Faults.crashes().on("worker-1"));

        assertWorkGetsDone();
        assertThat(share(it -> it.ranAfterRestore)).isGreaterThan(0.5);
    }

    @Test
    void aUsersOwnCrashOfAWorker() {
        cluster(
                20,
                2,
                1,
                1,
                30,
                cluster ->
                        Fault.of("reboot", step -> step.pick(cluster.workers()).restart()));

        assertWorkGetsDone();
    }

    @Test
    void aPlainSimulationThatNeverRetries() {
        plain(sim -> Faults.longPartitions()
                .and(Faults.partitions())
                .and(Faults.crashes())
                .and(Faults.longPauses()));

        assertWorkGetsDone();
        assertThat(share(it -> it.ranAfterOutage)).isGreaterThan(0.5);
    }

    @Test
    void aUsersOwnOutage() {
        plain(sim -> cut(sim));

        assertWorkGetsDone();
    }

    @Test
    void aShorterGapGivesMoreStrikesAndStillSomeWork() {
        List<Integer> strikes = new ArrayList<>();
        for (Duration gap : List.of(ofSeconds(20), ofSeconds(1), ofMillis(100))) {
            measured.clear();
            plain(sim -> cut(sim).every(gap));
            strikes.add(measured.stream().mapToInt(it -> it.strikes).sum());
            assertThat(share(it -> it.ran > 0)).isEqualTo(1);
            assertThat(shareOfCallsRun()).isGreaterThan(0.3);
        }

        assertThat(strikes.get(1)).isGreaterThan(2 * strikes.get(0));
        assertThat(strikes.get(2)).isGreaterThan(2 * strikes.get(1));
    }

    @Test
    void aFaultThatStopsNoWorkKeepsItsRateBesideOutages() {
        plain(sim -> cut(sim).and(Fault.of("evict", step -> CURRENT.get().strikes += 1_000)));

        // One a second for 30 s, at a seed's own rate, in the seeds that use it.
        assertThat(measured.stream()
                        .mapToInt(it -> it.strikes / 1_000)
                        .average()
                        .orElseThrow())
                .isGreaterThan(15);
    }

    @Test
    void aFaultAimedAtAnEarlyMomentStillStrikes() {
        finding("seeds=50", sim -> {
            Host host = sim.host("server");
            host.schedule(ofMillis(1), () -> sim.moment("boot", "server"));
            sim.always("awake", () -> !host.isPaused());
            sim.explore().faults(Faults.longPauses().aimedAt("boot")).runFor(ofSeconds(10));
        });
    }

    private static Fault cut(Simulation sim) {
        return Fault.of("cut", step -> {
            Duration length = step.duration(ofMillis(100), ofSeconds(20));
            Host server = sim.host("server");
            CURRENT.get().strikes++;
            sim.isolate(server);
            step.undoAfter(length, () -> sim.heal(server));
        });
    }

    private void cluster(
            int seeds, int workers, int players, int entities, int seconds, Function<Cluster, Fault> faults) {
        measure(seeds, seed -> {
            Simulation sim = seed.sim;
            Cluster cluster =
                    Cluster.of(GAME).workers(workers).links(Links.wifi()).start(sim);
            List<Client> clients = new ArrayList<>();
            List<Replicas<Counter>> counters = new ArrayList<>();
            for (int i = 0; i < players; i++) {
                clients.add(cluster.join("player-" + i));
            }
            for (int i = 0; i < entities; i++) {
                counters.add(
                        cluster.spawn(Spawn.of("counter-" + i, Counter.class).persistent()));
            }
            cluster.settle();
            sim.always("overlaps are counted", () -> {
                seed.overlapped |= sim.hosts().stream()
                                .filter(it -> it.isPaused() || !it.isUp())
                                .count()
                        > 1;
            });
            seed.end = sim.now().plusSeconds(seconds);

            sim.explore()
                    .action("add", (Step step) -> {
                        Replicas<Counter> counter = step.pick(counters);
                        counter.runOn(step.pick(clients), it -> it.add.call(1));
                        seed.tries++;
                    })
                    .pace(ofMillis(300 / players))
                    .faults(faults.apply(cluster))
                    .runFor(ofSeconds(seconds));

            seed.lostLease = sim.warnings().stream().anyMatch(it -> it.contains("lease"));
        });
    }

    private void plain(Function<Simulation, Fault> faults) {
        measure(25, seed -> {
            Simulation sim = seed.sim;
            Host server = sim.host("server")
                    .start(host -> host.bindDatagrams(1, new SimpleChannelInboundHandler<DatagramPacket>() {
                        @Override
                        protected void channelRead0(ChannelHandlerContext context, DatagramPacket packet) {
                            // A request that has waited for a second has timed out.
                            if (sim.now().toMillis() - packet.content().readLong() < 1_000) {
                                seed.ran(false);
                            }
                        }
                    }));
            Channel[] out = new Channel[1];
            Host client = sim.host("client")
                    .start(host -> out[0] = host.bindDatagrams(0, new ChannelInboundHandlerAdapter()));
            seed.end = ofSeconds(30);

            sim.explore()
                    .action("ask", () -> {
                        seed.tries++;
                        long now = sim.now().toMillis();
                        if (client.isUp()) {
                            client.run(() -> out[0].writeAndFlush(
                                    new DatagramPacket(out[0].alloc().buffer().writeLong(now), server.address(1))));
                        }
                    })
                    .pace(ofMillis(300))
                    .faults(faults.apply(sim))
                    .runFor(ofSeconds(30));
        });
    }

    private void measure(int seeds, Consumer<Seed> body) {
        List<String> seen = new ArrayList<>();
        passes("threads=1 seeds=" + seeds, sim -> {
            Seed seed = new Seed(sim);
            // The check of determinism runs a seed again.
            if (!seen.contains(sim.seed())) {
                seen.add(sim.seed());
                measured.add(seed);
            }
            CURRENT.set(seed);
            body.accept(seed);
        });
    }

    private void assertWorkGetsDone() {
        assertThat(share(it -> it.ran > 0)).as("seeds in which calls ran").isGreaterThanOrEqualTo(0.95);
        assertThat(shareOfCallsRun()).as("calls that ran").isGreaterThanOrEqualTo(0.5);
    }

    private double shareOfCallsRun() {
        return measured.stream().mapToDouble(it -> it.ran).sum()
                / measured.stream().mapToDouble(it -> it.tries).sum();
    }

    private double share(Predicate<Seed> test) {
        return (double) measured.stream().filter(test).count() / measured.size();
    }
}

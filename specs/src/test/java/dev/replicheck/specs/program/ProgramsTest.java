package dev.replicheck.specs.program;

import static dev.replicheck.specs.FailingSpec.failureOf;
import static dev.replicheck.testkit.Faults.partitions;
import static dev.replicheck.testkit.Faults.resets;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.Links;
import dev.replicheck.simnet.Program;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import io.netty.handler.codec.string.StringEncoder;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramsTest {
    static int boots;

    @TempDir
    Path output;

    @Tag("J1")
    // docs:begin programs-first-spec
    @SimTest
    void anOrderIsChargedOnce(Simulation sim) {
        Program shop = sim.host("shop").launch(ShopServer.class, "8080");
        Program buyer = sim.host("buyer").launch(Buyer.class, "shop", "8080");

        sim.explore().faults(resets(), partitions()).runFor(ofSeconds(10));

        assertThat(buyer.awaitExit(ofMinutes(1))).isZero();
        assertThat(shop.output()).containsOnlyOnce("charged");
    }
    // docs:end programs-first-spec

    @Tag("J1")
    @Tag("slow")
    @Test
    void aShopThatForgetsOrdersIsCaughtWithOneReset() {
        assertThat(failureOf(output, Mistakes.class, "anOrderIsChargedOnce"))
                .hasMessageContaining(" to 1 on a calm network")
                .hasMessageContaining("reset the connections between")
                .hasMessageFindingMatch("(?s)shop> charged .*buyer> trying again.*shop> charged ");
    }

    @Tag("J1")
    @Tag("slow")
    @Test
    void takingOneReadForOneMessageIsCaughtOnTheDefaultLinks() {
        assertThat(failureOf(output, Mistakes.class, "oneReadIsOneMessage"))
                .hasMessageContaining("with noise only on client->server");
    }

    @Tag("J1")
    @SimTest(seeds = 20)
    void linksThatTheTestMakesPerfectSplitNoRead(Simulation sim) {
        sim.links(Links.perfect());
        readsAScoreAtOnce(sim);
    }

    private static void readsAScoreAtOnce(Simulation sim) {
        Program server = sim.host("server").launch(() -> {
            try (ServerSocket listener = new ServerSocket(7000);
                    Socket socket = listener.accept()) {
                byte[] bytes = new byte[64];
                System.out.print(new String(bytes, 0, socket.getInputStream().read(bytes), UTF_8));
            }
        });
        sim.runFor(ofSeconds(1));
        sim.host("client").launch(() -> {
            try (Socket socket = new Socket(InetAddress.getAllByName("server")[0], 7000)) {
                socket.getOutputStream().write("alice=12345".getBytes(UTF_8));
            }
        });

        server.awaitExit(ofMinutes(1));
        assertThat(server.output()).isEqualTo("alice=12345");
    }

    @Tag("J2")
    @SimTest(seeds = 2)
    void aCrashRunsNoMoreCodeAndARestartRunsMainAfresh(Simulation sim) {
        Host host = sim.host("server");
        Program server = host.launch(() -> {
            System.out.println("boot " + ++boots);
            try {
                Thread.sleep(60_000);
            } finally {
                System.out.println("done");
            }
            System.exit(3);
        });
        sim.runFor(ofSeconds(1));
        host.restart();

        assertThat(server.awaitExit(ofMinutes(1))).isEqualTo(3);
        assertThat(server.output().lines()).containsExactly("boot 1", "boot 1", "done");
    }

    /** A search runs its first seeds twice, and compares what they print. */
    @Tag("J3")
    @SimTest(seeds = 2)
    void clocksAreTheHostsAndRandomnessIsTheSeeds(Simulation sim) {
        Host host = sim.host("server");
        Program program = host.launch(() -> {
            Thread.sleep(30_000);
            System.out.println(Instant.now() + " " + UUID.randomUUID() + " " + new Object());
        });

        program.awaitExit(ofMinutes(1));
        assertThat(program.output()).startsWith(host.calendar() + " ");
    }

    @Tag("J4")
    @Tag("slow")
    @Test
    void aRaceIsFoundAndShrunkToTheSwitchThatCausesIt() {
        assertThat(failureOf(output, Mistakes.class, "noSaleIsLost"))
                .hasMessageContaining("with noise only on switch")
                .hasMessageContaining("is preempted at ProgramsTest$Mistakes.")
                .hasMessageContaining(".onJdk(");
    }

    @Tag("J5")
    @Tag("slow")
    @Test
    void aDeadlockShowsWhoWaitsForWhom() {
        assertThat(failureOf(output, Mistakes.class, "deadlock"))
                .hasMessageContaining("\"main\" waits for the monitor of a java.util.UUID, held by \"clerk\"")
                .hasMessageContaining("\"clerk\" waits for the monitor of a java.lang.Object, held by \"main\"");
    }

    @Tag("J5")
    @Tag("slow")
    @Test
    void aSignalThatNeverComesFailsATestThatDoesNotWaitForIt() {
        assertThat(failureOf(output, Mistakes.class, "lostSignal"))
                .hasMessageContaining("\"main\" waits for a java.util.concurrent.CompletableFuture");
    }

    @Tag("J6")
    @Tag("slow")
    @Test
    void leavingTheSimulationFailsTheRunAndNamesTheCall() {
        assertThat(failureOf(output, Mistakes.class, "childProcess")).hasMessageContaining("ProcessBuilder.start");
    }

    @Tag("J7")
    @Tag("slow")
    @Test
    void anExceptionThatNobodySeesFailsTheRun() {
        assertThat(failureOf(output, Mistakes.class, "uncaught")).hasMessageContaining("NumberFormatException");
    }

    static final class Stall extends NetworkBehaviour {
        final NetworkMap<String, Integer> stock = new NetworkMap<>();
    }

    @Tag("J8")
    @Tag("slow")
    @SimTest(seeds = 3)
    void aProgramANettyHostAndAClusterShareASimulation(Simulation sim) throws InterruptedException {
        Cluster cluster = Cluster.of(Game.of(Stall.class)).players("alice").start(sim);
        Replicas<Stall> stall = cluster.spawn(Spawn.of("stall", Stall.class));
        Program shop = sim.host("shop").launch(ShopServer.class, "8080");

        sim.host("kiosk")
                .connect("shop", 8080, new StringEncoder())
                .sync()
                .channel()
                .writeAndFlush("tea\n");
        shop.awaitOutput("charged tea", ofSeconds(5));
        stall.onAuthority(it -> it.stock.put("tea", 9));
        cluster.settle();

        assertThat(stall.on(cluster.client("alice")).stock).containsEntry("tea", 9);
        assertThat(shop.isRunning()).isTrue();
    }

    static class Mistakes {
        @SimTest
        void oneReadIsOneMessage(Simulation sim) {
            readsAScoreAtOnce(sim);
        }

        @SimTest
        void anOrderIsChargedOnce(Simulation sim) {
            Program shop = sim.host("shop").launch(ShopServer.class, "8080", "--forget-orders");
            Program buyer = sim.host("buyer").launch(Buyer.class, "shop", "8080");

            sim.explore().faults(resets(), partitions()).runFor(ofSeconds(10));

            assertThat(buyer.awaitExit(ofMinutes(1))).isZero();
            assertThat(shop.output()).containsOnlyOnce("charged");
        }

        // docs:begin programs-race
        @SimTest
        void noSaleIsLost(Simulation sim) {
            AtomicInteger sold = new AtomicInteger();
            Program till = sim.host("till").launch(() -> {
                Runnable sell = () -> sold.set(sold.get() + 1);
                CompletableFuture<Void> other = CompletableFuture.runAsync(sell);
                sell.run();
                other.join();
            });

            till.awaitExit(ofSeconds(1));
            assertThat(sold).hasValue(2);
        }
        // docs:end programs-race

        @SimTest
        void deadlock(Simulation sim) {
            sim.host("bank").launch(() -> {
                Object account = new Object();
                Object ledger = new UUID(0, 1);
                new Thread(() -> takeBoth(ledger, account), "clerk").start();
                takeBoth(account, ledger);
            });
            sim.runFor(ofSeconds(1));
        }

        @SimTest
        void lostSignal(Simulation sim) {
            sim.host("bank").launch(() -> {
                CompletableFuture<String> audited = new CompletableFuture<>();
                new Thread(() -> System.out.println("forgets to say so")).start();
                audited.join();
            });
        }

        private static void takeBoth(Object first, Object second) {
            synchronized (first) {
                LockSupport.parkNanos(1_000_000);
                synchronized (second) {
                    System.out.println("has both");
                }
            }
        }

        @SimTest
        void childProcess(Simulation sim) {
            sim.host("server").launch(() -> new ProcessBuilder("true").start());
        }

        @SimTest
        void uncaught(Simulation sim) {
            sim.host("server").launch(() -> System.out.println(Integer.parseInt("eighty")));
        }
    }
}

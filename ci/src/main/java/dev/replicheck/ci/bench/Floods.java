package dev.replicheck.ci.bench;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.wire.LinkMessage.ClientHello;
import dev.replicheck.runtime.internal.wire.LinkMessage.Ping;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.socket.Servers;
import dev.replicheck.runtime.socket.SocketClient;
import dev.replicheck.runtime.socket.SocketServer;
import dev.replicheck.runtime.socket.SocketWorker;
import dev.replicheck.runtime.store.SqliteStore;
import dev.replicheck.simnet.internal.OutsideSimulation;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The median time of a player's calls under the worst of three floods of its gateway, over that with none. On loopback. */
@OutsideSimulation("It times real sockets")
final class Floods implements Benchmark {
    public static final class Bell extends NetworkBehaviour {
        final Rpc<Integer> ring = Rpc.toAuthority().fromAnyClient().handle((number, call) -> {});
    }

    /** Is run again and again, on a thread of its own. */
    private interface Flood {
        void pour() throws IOException, InterruptedException;
    }

    private static final Game GAME = Game.of(Bell.class);
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final int CALLS = 200;
    private static final int HELD_OPEN = 200;

    @Override
    public String name() {
        return "flooded-vs-calm";
    }

    @Override
    public double ratio() throws Exception {
        Path file = Files.createTempFile("floods", ".db");
        Servers servers = Servers.of(GAME, UUID.randomUUID().toString());
        try (SqliteStore store = SqliteStore.open(file);
                SocketServer coordinator = servers.coordinator(0, store);
                SocketWorker worker = servers.worker("worker-1", 0, coordinator.address(), store);
                SocketServer gateway = servers.gateway("flooded", 0, coordinator.address());
                SocketClient ann = SocketClient.connect(GAME, "ann", gateway.address())) {
            worker.awaitReady(PATIENCE);
            worker.run(node -> node.spawn("bell", Bell.class));
            awaitBell(ann);
            double calm = time("no flood", ann, () -> Thread.sleep(100));
            double worst = Math.max(underCalls(ann, gateway.address()), underPings(ann, gateway.address()));
            return Math.max(worst, underHellos(ann, gateway.address())) / calm;
        } finally {
            Files.delete(file);
        }
    }

    private static double underCalls(SocketClient ann, InetSocketAddress gateway) throws Exception {
        try (SocketClient mallory = SocketClient.connect(GAME, "mallory", gateway)) {
            awaitBell(mallory);
            return time("1,000 calls a tick", ann, () -> {
                mallory.run(node -> {
                    Bell bell = node.all(Bell.class).get(0);
                    for (int i = 0; i < 1000; i++) {
                        bell.ring.call(i);
                    }
                });
                Thread.sleep(16);
            });
        }
    }

    private static double underPings(SocketClient ann, InetSocketAddress gateway) throws Exception {
        ByteBuffer pings = ByteBuffer.allocate(50_000);
        while (pings.hasRemaining()) {
            pings.put(Wire.frame(new Ping()));
        }
        try (Socket eve = new Socket(gateway.getAddress(), gateway.getPort())) {
            eve.getOutputStream()
                    .write(Wire.frame(new ClientHello(
                            Wire.PROTOCOL,
                            "eve",
                            UUID.randomUUID(),
                            1,
                            1,
                            1,
                            GameDefinition.of(GAME).schema().bytes(),
                            List.of(),
                            new byte[0])));
            Thread.sleep(1000);
            return time("pings without pause", ann, () -> eve.getOutputStream().write(pings.array()));
        }
    }

    private static double underHellos(SocketClient ann, InetSocketAddress gateway) throws Exception {
        byte[] unfinished = ByteBuffer.allocate(1 << 20)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(1 << 20)
                .array();
        Deque<Socket> open = new ArrayDeque<>();
        return time("100 unfinished hellos of 1 MiB a second", ann, () -> {
            Thread.sleep(10);
            open.add(new Socket(gateway.getAddress(), gateway.getPort()));
            if (open.size() > HELD_OPEN) {
                open.remove().close();
            }
            open.getLast().getOutputStream().write(unfinished);
        });
    }

    private static double time(String what, SocketClient ann, Flood flood) throws Exception {
        Thread flooder = new Thread(() -> keepUp(flood));
        flooder.setDaemon(true);
        flooder.start();
        double[] millis = new double[CALLS];
        long began = System.nanoTime();
        long busyBefore = gatewayNanos();
        for (int i = 0; i < CALLS; i++) {
            CompletableFuture<Long> ended = new CompletableFuture<>();
            long start = System.nanoTime();
            ann.run(node ->
                    node.all(Bell.class).get(0).ring.call(0).onOutcome(outcome -> ended.complete(System.nanoTime())));
            millis[i] = (ended.get(PATIENCE.toSeconds(), TimeUnit.SECONDS) - start) / 1e6;
        }
        double busy = 100.0 * (gatewayNanos() - busyBefore) / (System.nanoTime() - began);
        flooder.interrupt();
        Arrays.sort(millis);
        System.err.printf(
                Locale.ROOT,
                "  %s: median %.1f ms, 99th percentile %.1f ms, gateway busy %.0f%%%n",
                what,
                millis[CALLS / 2],
                millis[CALLS * 99 / 100],
                busy);
        return millis[CALLS / 2];
    }

    private static void keepUp(Flood flood) {
        while (!Thread.currentThread().isInterrupted()) {
            try {
                flood.pour();
            } catch (IOException cutOff) {
                // A flood goes on regardless.
            } catch (InterruptedException | IllegalStateException over) {
                return;
            }
        }
    }

    private static long gatewayNanos() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("replicheck-flooded-\\d.*"))
                .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()))
                .sum();
    }

    private static void awaitBell(SocketClient client) throws InterruptedException {
        client.awaitReady(PATIENCE);
        while (client.call(node -> node.all(Bell.class).isEmpty())) {
            Thread.sleep(10);
        }
    }
}

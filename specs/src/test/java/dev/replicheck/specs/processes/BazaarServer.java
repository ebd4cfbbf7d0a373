package dev.replicheck.specs.processes;

import static dev.replicheck.specs.bazaar.Item.ORE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Node;
import dev.replicheck.runtime.WorkerNode;
import dev.replicheck.runtime.socket.Servers;
import dev.replicheck.runtime.socket.SocketServer;
import dev.replicheck.runtime.socket.SocketWorker;
import dev.replicheck.runtime.store.SqliteStore;
import dev.replicheck.specs.bazaar.Bag;
import dev.replicheck.specs.bazaar.Bazaar;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/**
 * One server of the bazaar as a process: {@code coordinator STORE}, {@code gateway COORDINATOR_PORT} or {@code worker
 * COORDINATOR_PORT STORE PLAYER}. It prints {@code key value} lines, and ends with its input, so it cannot outlive a test.
 */
public final class BazaarServer {
    static final int ORE_IN_A_NEW_BAG = 1_000_000;

    private BazaarServer() {}

    public static void main(String[] args) throws IOException {
        String secret = System.getenv("BAZAAR_SECRET");
        SocketServer server = switch (args[0]) {
            case "coordinator" -> Servers.of(Bazaar.GAME, secret).coordinator(0, store(args[1]));
            case "gateway" -> Servers.of(Bazaar.GAME, secret).gateway("gateway", 0, loopback(args[1]));
            case "worker" ->
                Servers.of(gameWithBagOf(args[3]), secret)
                        .worker("worker of " + args[3], 0, loopback(args[1]), store(args[2]));
            default -> throw new IllegalArgumentException("Unknown role " + args[0]);
        };
        try (server) {
            System.out.println("port " + server.address().getPort());
            BufferedReader questions = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            while (questions.readLine() != null) {
                ((SocketWorker) server).run(BazaarServer::answer);
            }
        }
    }

    static InetSocketAddress loopback(String port) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(port));
    }

    /** The ore at hand in each bag that the node holds, by owner. */
    static Map<String, Integer> oreOn(Node node) {
        Map<String, Integer> ore = new TreeMap<>();
        node.all(Bag.class).forEach(bag -> ore.put(bag.owner().orElseThrow(), bag.count(ORE)));
        return ore;
    }

    private static Game gameWithBagOf(String player) {
        return Bazaar.GAME.toBuilder()
                .onWorkerStart(worker -> announceSaves(worker.spawn(Bazaar.bag(player, ORE.times(ORE_IN_A_NEW_BAG)))))
                .build();
    }

    private static void announceSaves(Bag bag) {
        bag.slots.onChanged(change -> {
            int ore = bag.count(ORE);
            if (bag.hasAuthority()) {
                bag.whenSaved().then(() -> System.out.println("saved " + ore));
            }
        });
    }

    private static void answer(WorkerNode worker) {
        boolean atRest = worker.all(Bag.class).stream().allMatch(bag -> bag.hasAuthority() && bag.giftsUnderWay() == 0);
        System.out.println("holds " + (atRest ? oreOn(worker) : "ghosts or gifts"));
    }

    private static SqliteStore store(String file) {
        return SqliteStore.open(Path.of(file));
    }
}

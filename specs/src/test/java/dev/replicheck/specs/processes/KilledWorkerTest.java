package dev.replicheck.specs.processes;

import static dev.replicheck.specs.bazaar.Item.ORE;
import static dev.replicheck.specs.processes.BazaarServer.ORE_IN_A_NEW_BAG;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.replicheck.runtime.Node;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.socket.SocketClient;
import dev.replicheck.specs.bazaar.Bag;
import dev.replicheck.specs.bazaar.Bazaar;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The bazaar as four JVMs on one SQLite file. Most of its time is the 12 s after which a silent worker is given up. */
@Tag("A7")
@Tag("P6")
class KilledWorkerTest {
    private static final String SECRET = "the secret of this test's cluster";

    @TempDir
    Path folder;

    private final List<ServerProcess> servers = new ArrayList<>();

    @AfterEach
    void endTheServers() throws InterruptedException {
        for (ServerProcess server : servers) {
            server.kill();
        }
    }

    @Test
    void everyAcknowledgedSaveOutlivesAWorkerThatIsKilledInMidPlay() throws Exception {
        String store = folder.resolve("bazaar.db").toString();
        String coordinator = portOf(start("coordinator", store));
        ServerProcess doomed = start("worker", coordinator, store, "alice");
        ServerProcess survivor = start("worker", coordinator, store, "bob");
        String gateway = portOf(start("gateway", coordinator));

        try (SocketClient alice = SocketClient.connect(Bazaar.GAME, "alice", BazaarServer.loopback(gateway));
                SocketClient bob = SocketClient.connect(Bazaar.GAME, "bob", BazaarServer.loopback(gateway))) {
            Subscription giving = alice.call(node -> node.every(ofMillis(20), () -> giveBobOneOre(node)));
            waitUntil("bob has had five gifts", () -> oreOf("bob", bob) >= ORE_IN_A_NEW_BAG + 5);

            doomed.kill();
            alice.run(node -> giving.cancel());
            int acknowledged = doomed.printed("saved").stream()
                    .mapToInt(Integer::parseInt)
                    .min()
                    .orElseThrow();
            assertThat(acknowledged).isLessThanOrEqualTo(ORE_IN_A_NEW_BAG - 5);

            Map<String, Integer> restored = awaitAgreement(survivor, alice, bob);
            assertThat(restored.get("alice")).isLessThanOrEqualTo(acknowledged);
            assertThat(restored.get("alice") + restored.get("bob")).isEqualTo(2 * ORE_IN_A_NEW_BAG);

            waitUntil("play goes on", () -> {
                alice.run(KilledWorkerTest::giveBobOneOre);
                return oreOf("bob", bob) > restored.get("bob");
            });
        }
    }

    /** Waits until the worker has both bags with no gift under way, and both clients see just that. */
    private Map<String, Integer> awaitAgreement(ServerProcess worker, SocketClient alice, SocketClient bob) {
        List<Map<String, Integer>> agreed = new ArrayList<>();
        waitUntil("the clients agree with the surviving worker", () -> {
            Map<String, Integer> ore = alice.call(BazaarServer::oreOn);
            boolean agree = ore.size() == 2
                    && ore.equals(bob.call(BazaarServer::oreOn))
                    && worker.printed("holds").contains(ore.toString());
            worker.ask();
            return agree && agreed.add(ore);
        });
        return agreed.get(0);
    }

    private static void giveBobOneOre(Node alice) {
        alice.find("bob's bag", Bag.class)
                .ifPresent(bobs -> alice.find("alice's bag", Bag.class)
                        .ifPresent(hers -> hers.give.call(bobs.ref(), ORE.times(1))));
    }

    private static int oreOf(String player, SocketClient client) {
        return client.call(BazaarServer::oreOn).getOrDefault(player, 0);
    }

    private ServerProcess start(String... arguments) throws IOException {
        ServerProcess server = new ServerProcess(folder, SECRET, arguments);
        servers.add(server);
        return server;
    }

    private String portOf(ServerProcess server) {
        waitUntil("a server has its port", () -> !server.printed("port").isEmpty());
        return server.printed("port").get(0);
    }

    private void waitUntil(String what, Callable<Boolean> condition) {
        try {
            await(what)
                    .pollInSameThread()
                    .pollInterval(ofMillis(50))
                    .atMost(ofMinutes(3))
                    .until(condition);
        } catch (ConditionTimeoutException e) {
            throw new AssertionError("Gave up waiting until " + what + ". The servers printed:\n" + servers, e);
        }
    }
}

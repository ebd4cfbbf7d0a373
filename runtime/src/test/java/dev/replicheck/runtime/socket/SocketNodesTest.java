package dev.replicheck.runtime.socket;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Node;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.WorkerNode;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.store.JdbcStore;
import dev.replicheck.runtime.store.SqliteStore;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class SocketNodesTest {
    static final class Chest extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

        final Rpc<Integer> deposit =
                Rpc.toAuthority().fromAnyClient().handle((amount, call) -> gold.set(gold.get() + amount));
        final Rpc<Integer> guess =
                Rpc.toAuthority().fromAnyClient().unreliable().handle((n, call) -> gold.set(n));
    }

    private static final Game GAME = Game.of(Chest.class);
    private static final String SECRET = "sixteen letters or more";
    private static final Duration PATIENCE = ofSeconds(60);

    @TempDir
    Path folder;

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final Servers servers = Servers.of(GAME, SECRET);
    private SqliteStore store;
    private SocketServer coordinator;

    @BeforeEach
    void startCoordinator() {
        store = closeLater(SqliteStore.open(folder.resolve("shared.db")));
        coordinator = ready(servers.coordinator(0, store));
    }

    @AfterEach
    void closeEverything() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    @Test
    void aUrlChoosesTheStore() {
        String url = "jdbc:sqlite:" + folder.resolve("shared.db");
        InetSocketAddress coordinator = this.coordinator.address();
        try (JdbcStore store = JdbcStore.open(url);
                SocketWorker worker = servers.worker("worker-1", 0, coordinator, store)) {
            worker.awaitReady(ofSeconds(60));
        }
    }

    @Test
    void aFewLinesStartAClusterAndAClient() {
        // docs:begin sockets-start
        Servers servers = Servers.of(GAME, SECRET);
        try (SqliteStore store = SqliteStore.open(folder.resolve("game.db"));
                SocketServer coordinator = servers.coordinator(0, store);
                SocketWorker worker = servers.worker("worker-1", 0, coordinator.address(), store);
                SocketServer gateway = servers.gateway("gateway-1", 0, coordinator.address());
                SocketClient alice = SocketClient.connect(GAME, "alice", gateway.address())) {
            worker.awaitReady(ofSeconds(60));
            worker.run(node -> node.findOrSpawn(Spawn.of("chest", Chest.class)));

            await().atMost(ofSeconds(60))
                    .until(() ->
                            alice.call(node -> node.find("chest", Chest.class).isPresent()));

            worker.stop();
            assertThat(worker.awaitStop(ofSeconds(60))).isTrue();
        }
        // docs:end sockets-start
    }

    @Test
    void callsTravelAsStreamsAndAsDatagrams() {
        workerWithChest();
        SocketClient alice = clientWithChest();

        alice.run(node -> chest(node).deposit.call(5));
        eventually(() -> alice.call(SocketNodesTest::gold) == 5);
        eventually(() -> {
            alice.run(node -> chest(node).guess.call(77));
            return alice.call(SocketNodesTest::gold) == 77;
        });
    }

    @Test
    void aDrainHandsEverythingOverAndStops() {
        SocketWorker first = workerWithChest();
        SocketWorker second = worker("worker-2");
        first.run(node -> chest(node).gold.set(3));

        first.drain();

        assertThat(first.awaitStop(PATIENCE)).isTrue();
        eventually(() -> second.call(node -> gold(node) == 3 && chest(node).hasAuthority()));
        assertThatThrownBy(() -> first.run(node -> {})).hasMessage("worker-1 has stopped");
    }

    @Test
    void whatACleanStopSavesComesBackInTheNextCluster() {
        SocketWorker worker = workerWithChest();
        worker.run(node -> chest(node).gold.set(8));

        worker.stop();
        assertThat(worker.awaitStop(PATIENCE)).isTrue();
        coordinator.close();

        coordinator = ready(servers.coordinator(0, store));
        SocketWorker next = worker("worker-1");
        eventually(() -> next.call(SocketNodesTest::gold) == 8);
    }

    @Test
    void onlyItsTokenResumesASessionAndLeavingEndsIt() {
        SocketWorker worker = worker("worker-1");
        InetSocketAddress gateway = gateway().address();
        UUID token = new UUID(1, 2);
        ready(SocketClient.connect(GAME, "alice", token, gateway)).close();

        try (SocketClient impostor = SocketClient.connect(GAME, "alice", gateway)) {
            eventually(() -> impostor.pendingWork().orElseThrow().contains("The name alice is taken"));
        }
        SocketClient resumed = ready(SocketClient.connect(GAME, "alice", token, gateway));
        eventually(() -> worker.call(WorkerNode::players).equals(List.of("alice")));

        resumed.leave();
        eventually(() -> worker.call(WorkerNode::players).isEmpty());
    }

    @Test
    void aWrongSecretIsNamed() {
        Servers strangers = Servers.of(GAME, "not the secret of this cluster");

        assertThatThrownBy(() -> ready(strangers.worker("worker-1", 0, coordinator.address(), store)))
                .hasMessageContainingAll("worker-1 was refused", "secret");
        assertThatThrownBy(() -> ready(strangers.gateway("gateway-1", 0, coordinator.address())))
                .hasMessageContainingAll("gateway-1 was refused", "secret");
    }

    @Test
    void aWorkerAndAGatewayCannotShareAName() {
        ready(servers.worker("east", 0, coordinator.address(), store));
        ready(servers.gateway("west", 0, coordinator.address()));

        assertThatThrownBy(() -> ready(servers.gateway("east", 0, coordinator.address())))
                .hasMessageContainingAll("east was refused", "A worker is called east");
        assertThatThrownBy(() -> ready(servers.worker("west", 0, coordinator.address(), store)))
                .hasMessageContainingAll("west was refused", "A gateway is called west");
    }

    @Test
    void aSecondWorkerOfOneNameStopsAndTheGameGoesOn() {
        workerWithChest();
        SocketClient alice = clientWithChest();

        SocketWorker twin = closeLater(servers.worker("worker-1", 0, coordinator.address(), store));

        assertThat(twin.awaitStop(PATIENCE)).isTrue();
        alice.run(node -> chest(node).deposit.call(5));
        eventually(() -> alice.call(SocketNodesTest::gold) == 5);
    }

    @Test
    void aSecondGatewayOfOneNameStopsAndTheGameGoesOn() {
        workerWithChest();
        SocketClient alice = clientWithChest();

        SocketServer twin = closeLater(servers.gateway("gateway-1", 0, coordinator.address()));

        assertThat(twin.awaitStop(PATIENCE)).isTrue();
        alice.run(node -> chest(node).deposit.call(5));
        eventually(() -> alice.call(SocketNodesTest::gold) == 5);
    }

    @Test
    void aWriteOrACallFromAnotherThreadIsRefused() {
        SocketWorker worker = workerWithChest();
        Chest written = worker.call(SocketNodesTest::chest);
        Chest called = clientWithChest().call(SocketNodesTest::chest);

        assertThatThrownBy(() -> written.gold.set(9)).hasMessageContaining("may not touch worker-1's entities");
        assertThatThrownBy(() -> called.deposit.call(9)).hasMessageContaining("may not touch alice's entities");
        assertThat(worker.call(SocketNodesTest::gold)).isZero();
    }

    @Test
    void aClientThatDialsTheCoordinatorIsToldSo() {
        assertThatThrownBy(() -> ready(SocketClient.connect(GAME, "alice", coordinator.address())))
                .hasMessageContainingAll("alice was refused", "a client must dial a gateway");
    }

    @Test
    void aDifferingSchemaIsNamed() {
        Game other = GAME.toBuilder().tickRate(30).build();

        assertThatThrownBy(() -> ready(Servers.of(other, SECRET).worker("worker-1", 0, coordinator.address(), store)))
                .hasMessageContainingAll("worker-1 was refused", "tickRate");
        assertThatThrownBy(() ->
                        ready(SocketClient.connect(other, "alice", gateway().address())))
                .hasMessageContainingAll("alice was refused", "tickRate");
    }

    @Test
    void aTakenPortIsNamedForTcpAndForUdp() throws Exception {
        try (DatagramSocket udp = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            for (int port : List.of(coordinator.address().getPort(), udp.getLocalPort())) {
                assertThatThrownBy(() -> servers.gateway("gateway-1", port, coordinator.address()))
                        .isInstanceOf(UncheckedIOException.class)
                        .hasMessageContainingAll("gateway-1 cannot listen on", ":" + port);
            }
        }
    }

    @Test
    void aNodeThatHearsNothingSaysWhatItWaitsFor() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            SocketWorker worker = closeLater(
                    servers.worker("worker-1", 0, (InetSocketAddress) silent.getLocalSocketAddress(), store));

            assertThatThrownBy(() -> worker.awaitReady(ofMillis(20)))
                    .hasMessageContainingAll("worker-1 is not ready after 20 ms", "coordinator");
        }
    }

    @Test
    void serversStayOnLoopbackAndClosingEndsTheirThreads() {
        SocketServer gateway = ready(servers.gateway("short-lived", 0, coordinator.address()));
        assertThat(gateway.address().getAddress().isLoopbackAddress()).isTrue();
        assertThat(hasThread("replicheck-short-lived")).isTrue();

        gateway.close();
        gateway.close();

        eventually(() -> !hasThread("replicheck-short-lived"));
    }

    @Test
    void codeRunsOnTheNodesThreadAndItsExceptionsReachTheCaller() {
        SocketWorker worker = worker("worker-1");

        assertThat(worker.<String>call(node -> Thread.currentThread().getName()))
                .startsWith("replicheck-worker-1");
        assertThatThrownBy(() -> worker.run(node -> node.service(String.class)))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("String");
        assertThatThrownBy(() -> worker.run(node -> worker.awaitStop(PATIENCE)))
                .hasMessageContaining("cannot wait for its own node");
    }

    @Test
    void mistakesInTheSetUpAreRefusedBeforeAnythingIsBound() {
        Servers everywhere = servers.bindTo(new InetSocketAddress(0).getAddress());

        assertThatThrownBy(() -> Servers.of(GAME, "short")).hasMessageContaining("at least 16 characters");
        assertThatThrownBy(() -> everywhere.worker("worker-1", 0, coordinator.address(), store))
                .hasMessageContaining("advertise(host)");
        assertThatThrownBy(() -> servers.gateway("", 0, coordinator.address())).hasMessageContaining("A name has");
        assertThatThrownBy(() -> SocketClient.connect(GAME, "alice")).hasMessageContaining("at least one gateway");
    }

    private SocketWorker worker(String name) {
        return ready(servers.worker(name, 0, coordinator.address(), store));
    }

    private SocketServer gateway() {
        return ready(servers.gateway("gateway-1", 0, coordinator.address()));
    }

    private SocketWorker workerWithChest() {
        SocketWorker worker = worker("worker-1");
        worker.run(node -> node.spawn(Spawn.of("chest", Chest.class).persistent()));
        return worker;
    }

    private SocketClient clientWithChest() {
        SocketClient client =
                ready(SocketClient.connect(GAME, "alice", gateway().address()));
        eventually(() -> client.call(SocketNodesTest::gold) == 0);
        return client;
    }

    private <T extends SocketNode> T ready(T node) {
        closeLater(node).awaitReady(PATIENCE);
        return node;
    }

    private <T extends AutoCloseable> T closeLater(T resource) {
        opened.push(resource);
        return resource;
    }

    private static Chest chest(Node node) {
        return node.find("chest", Chest.class).orElseThrow();
    }

    private static int gold(Node node) {
        return node.find("chest", Chest.class).map(chest -> chest.gold.get()).orElse(-1);
    }

    private static boolean hasThread(String prefix) {
        return Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> thread.getName().startsWith(prefix));
    }

    private static void eventually(Callable<Boolean> condition) {
        await().pollInterval(ofMillis(10)).atMost(PATIENCE).until(condition);
    }
}

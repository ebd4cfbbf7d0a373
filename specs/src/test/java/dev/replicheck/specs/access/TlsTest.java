package dev.replicheck.specs.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.replicheck.runtime.Admission;
import dev.replicheck.runtime.ClientNode;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Node;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.socket.Servers;
import dev.replicheck.runtime.socket.SocketClient;
import dev.replicheck.runtime.socket.SocketNode;
import dev.replicheck.runtime.socket.SocketServer;
import dev.replicheck.runtime.socket.SocketWorker;
import dev.replicheck.runtime.store.SqliteStore;
import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real nodes on loopback, with certificates from an authority of the test's own. */
@Tag("slow")
@Timeout(120)
class TlsTest {
    static final class Diary extends NetworkBehaviour {
        final NetworkVariable<String> page = new NetworkVariable<>("the first page");
        final NetworkMap<Integer, byte[]> pictures = new NetworkMap<>(1 << 20);
        final List<String> whispers = new ArrayList<>();
        final Rpc<String> whisper =
                Rpc.toAuthority().fromAnyClient().unreliable().handle((words, call) -> whispers.add(words));
    }

    private static final Game GAME = Game.of(Diary.class);
    private static final String SECRET = "sixteen letters or more";
    private static final Duration PATIENCE = ofSeconds(30);
    private static final X509Bundle AUTHORITY = certified("authority", null);
    private static final X509Bundle LOCALHOST = certified("localhost", AUTHORITY);

    @TempDir
    Path folder;

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private Path chain;
    private Path key;
    private Path authority;
    private SqliteStore store;
    private SocketServer coordinator;
    private SocketWorker worker;
    private SocketServer gateway;

    @BeforeEach
    void writeTheFiles() throws IOException {
        // As an editor on Windows saves it.
        chain = write(
                "fullchain.pem", "\uFEFF" + LOCALHOST.getCertificatePathPEM().replaceAll("\r?\n", "\r\n"));
        key = write("privkey.pem", LOCALHOST.getPrivateKeyPEM());
        authority = write("authority.pem", AUTHORITY.getCertificatePEM());
        store = closeLater(SqliteStore.open(folder.resolve("game.db")));
    }

    @AfterEach
    void closeEverything() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    @Test
    @Tag("S5")
    void aClusterWithLoginsAndTls() {
        Accounts accounts = ticket -> CompletableFuture.supplyAsync(() -> ticket.replace("'s ticket", ""));
        // docs:begin safe-servers
        Game game = GAME.toBuilder()
                .login(login -> accounts.ownerOf(login.credentials())
                        .thenApply(owner ->
                                login.player().equals(owner) ? Admission.admit() : Admission.refuse("Please sign in")))
                .build();
        Servers servers = Servers.of(game, SECRET).tls(chain, key);
        // docs:end safe-servers
        start(servers);
        int port = gateway.address().getPort();

        // docs:begin safe-client
        SocketClient ann = SocketClient.of(GAME, "ann")
                .credentials("ann's ticket")
                .tls(authority)
                .connect(new InetSocketAddress("localhost", port));
        // docs:end safe-client

        awaitDiary(ann);
        assertThatThrownBy(() -> ready(client("bob").credentials("ann's ticket").connect(named(gateway))))
                .hasMessage("bob was refused: Please sign in");
        worker.run(node -> node.kick("ann", "Time for bed"));
        eventually(() -> ann.call(ClientNode::refusal).equals(Optional.of("Time for bed")));
        awaitDiary(client("bob").credentials("bob's ticket").connect(named(gateway)))
                .leave();
        await().atMost(ofSeconds(20))
                .until(() -> worker.call(node -> node.players().isEmpty()));
    }

    @Test
    @Tag("S5")
    @Tag("S7")
    void nobodyOnTheWayCanReadForgeOrReplay() throws IOException {
        start(Servers.of(GAME, SECRET).tls(chain, key));
        Relay relay = closeLater(Relay.to(gateway.address())).withDatagrams();
        SocketClient ann = awaitDiary(client("ann").credentials("hunter2").connect(relay.address()));
        List<String> whispered = new ArrayList<>();
        relay.meddling = datagram -> {
            byte[] changed = datagram.clone();
            changed[changed.length / 2] ^= 1;
            byte[] renumbered = datagram.clone();
            renumbered[Long.BYTES] = 127;
            return List.of(changed, renumbered, Arrays.copyOf(datagram, 12), datagram, datagram);
        };

        while (relay.datagramsToServer.get() < 10) {
            whispered.add("a secret of length " + "*".repeat(whispered.size()));
            ann.run(node -> diary(node).whisper.call(whispered.get(whispered.size() - 1)));
            eventually(() -> worker.call(node -> diary(node).whispers.size()) >= whispered.size());
        }

        assertThat(worker.<List<String>>call(node -> List.copyOf(diary(node).whispers)))
                .isEqualTo(whispered);
        assertThat(relay.seen()).doesNotContain("hunter2", "the first page", "a secret");
        assertThat(ann.call(ClientNode::isConnected)).isTrue();
    }

    @Test
    @Tag("S8")
    void aProxyThatPassesOnlyTcpLosesNoUnreliableCall() throws IOException {
        start(Servers.of(GAME, SECRET));
        Relay relay = closeLater(Relay.to(gateway.address()));
        SocketClient ann = awaitDiary(SocketClient.connect(GAME, "ann", relay.address()));

        ann.run(node -> IntStream.range(0, 50).forEach(i -> diary(node).whisper.call("a secret")));

        eventually(() -> worker.call(node -> diary(node).whispers.size()) == 50);
        assertThat(relay.seen()).as("what it reads without TLS").contains("the first page", "a secret");
    }

    @Test
    @Tag("S5")
    void aClientAcceptsOnlyACertificateThatItTrustsForTheHostThatItDialled() throws IOException {
        start(Servers.of(GAME, SECRET).tls(chain, key));
        Path other = write("other.pem", certified("other authority", null).getCertificatePEM());

        assertThatThrownBy(() -> ready(client("ann").tls(other).connect(named(gateway))))
                .hasMessageContaining("ann was refused: Its certificate is not trusted");
        assertThatThrownBy(() -> ready(client("ann").tls().connect(named(gateway))))
                .hasMessageContaining("Its certificate is not trusted");
        assertThatThrownBy(() -> ready(client("ann").connect(gateway.address())))
                .hasMessageContainingAll("Its certificate is not trusted", "127.0.0.1");
    }

    @Test
    @Tag("S5")
    void nodesWithAndWithoutTlsSaySo() {
        Servers plain = Servers.of(GAME, SECRET);
        Servers secure = plain.tls(chain, key);
        start(secure);
        assertThatThrownBy(() -> ready(SocketClient.connect(GAME, "ann", gateway.address())))
                .hasMessageContaining("takes only TLS");
        assertThatThrownBy(() -> ready(plain.gateway("gateway-2", 0, coordinator.address())))
                .hasMessageContaining("takes only TLS");

        SocketServer plainGateway = closeLater(plain.gateway("gateway-3", 0, coordinator.address()));
        assertThatThrownBy(() -> ready(client("ann").connect(named(plainGateway))))
                .hasMessageContaining("does not speak TLS");
    }

    @Test
    @Tag("S5")
    void wrongFilesAreNamedAtOnce() throws IOException {
        Servers servers = Servers.of(GAME, SECRET);
        Path otherKey = write("other.pem", AUTHORITY.getPrivateKeyPEM());

        assertThatThrownBy(() -> servers.tls(key, chain)).hasMessageContaining("privkey.pem holds no certificate");
        assertThatThrownBy(() -> servers.tls(chain, chain)).hasMessageContaining("openssl pkcs8");
        assertThatThrownBy(() -> servers.tls(chain, otherKey)).hasMessageContaining("other.pem is not the key of");
        assertThatThrownBy(() -> servers.tls(folder.resolve("absent.pem"), key)).hasMessageContaining("absent.pem");
    }

    @Test
    @Tag("S6")
    void aProofCannotBeRelayedThroughAnotherCertificate() throws Exception {
        Servers servers = Servers.of(GAME, SECRET).tls(chain, key);
        coordinator = ready(servers.coordinator(0, store));
        SSLContext tls = SSLContext.getInstance("TLSv1.3");
        tls.init(
                certified("localhost", AUTHORITY).toKeyManagerFactory().getKeyManagers(),
                new TrustManager[] {AUTHORITY.toTrustManager()},
                null);
        Relay relay =
                closeLater(new Relay(coordinator.address(), tls.getServerSocketFactory(), tls.getSocketFactory()));

        assertThatThrownBy(() -> ready(servers.worker("worker-1", 0, relay.address(), store)))
                .hasMessageContaining("does not know the cluster's secret");
        assertThat(relay.seen()).contains("worker-1").doesNotContain(SECRET);
    }

    @Test
    @Tag("S6")
    void aRecordingOfTheCoordinatorAdmitsNoWorker() throws IOException {
        Servers servers = Servers.of(GAME, SECRET);
        coordinator = ready(servers.coordinator(0, store));
        Relay recorder = closeLater(Relay.to(coordinator.address()));
        ready(servers.worker("worker-1", 0, recorder.address(), store)).close();
        ByteBuffer recorded =
                ByteBuffer.wrap(recorder.seen().getBytes(ISO_8859_1)).order(ByteOrder.LITTLE_ENDIAN);
        int hello = Integer.BYTES + recorded.getInt(0);
        int answers = hello + Integer.BYTES + recorded.getInt(hello);

        ServerSocket impostor = closeLater(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        SocketWorker victim =
                closeLater(servers.worker("worker-1", 0, (InetSocketAddress) impostor.getLocalSocketAddress(), store));
        Socket stream = closeLater(impostor.accept());
        stream.getOutputStream().write(recorded.array(), 0, hello);
        stream.getOutputStream().write(recorded.array(), answers, recorded.limit() - answers);

        assertThat(new String(stream.getInputStream().readAllBytes(), ISO_8859_1))
                .contains("did not prove");
        assertThat(victim.pendingWork().orElseThrow()).contains("a connection to the coordinator");
    }

    private interface Accounts {
        CompletionStage<String> ownerOf(String ticket);
    }

    private void start(Servers servers) {
        coordinator = ready(servers.coordinator(0, store));
        worker = ready(servers.worker("worker-1", 0, coordinator.address(), store));
        gateway = ready(servers.gateway("gateway-1", 0, coordinator.address()));
        worker.run(node -> node.spawn(Spawn.of("diary", Diary.class)
                .init(it -> IntStream.range(0, 10).forEach(i -> it.pictures.put(i, new byte[50_000])))));
    }

    private SocketClient.Builder client(String player) {
        return SocketClient.of(GAME, player).tls(authority);
    }

    private SocketClient awaitDiary(SocketClient client) {
        ready(client);
        eventually(() -> client.call(node -> node.find("diary", Diary.class).isPresent()));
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

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text, UTF_8);
    }

    private static InetSocketAddress named(SocketServer server) {
        return new InetSocketAddress("localhost", server.address().getPort());
    }

    private static Diary diary(Node node) {
        return node.find("diary", Diary.class).orElseThrow();
    }

    private static void eventually(Callable<Boolean> condition) {
        await().pollInterval(ofMillis(10)).atMost(PATIENCE).until(condition);
    }

    private static X509Bundle certified(String name, X509Bundle issuer) {
        CertificateBuilder builder =
                new CertificateBuilder().subject("CN=" + name).ecp256();
        try {
            return issuer == null
                    ? builder.setIsCertificateAuthority(true).buildSelfSigned()
                    : builder.addSanDnsName(name).buildIssuedBy(issuer);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}

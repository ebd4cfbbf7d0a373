package dev.replicheck.ci.kills;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.Node;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.OutsideSimulation;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.socket.Servers;
import dev.replicheck.runtime.socket.SocketClient;
import dev.replicheck.runtime.store.JdbcStore;
import dev.replicheck.runtime.store.RecordVersion;
import dev.replicheck.runtime.store.Store;
import dev.replicheck.runtime.store.StoredDirectory;
import dev.replicheck.runtime.store.StoredRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One process: {@code coordinator PORT}, {@code worker NAME COORDINATOR}, {@code gateway PORT COORDINATOR} or {@code bots
 * GATEWAY START PLAYER...}. It ends with its input, so it cannot outlive the run.
 */
@OutsideSimulation("It is a real process")
public final class Role {
    /** Keeps every coin that its owner pays in, and tells them of each once it is saved. */
    public static final class Account extends NetworkBehaviour {
        @Persist
        final NetworkMap<String, Boolean> coins = new NetworkMap<>();

        final Rpc<String> receipt = Rpc.toOwner().handle((coin, call) -> System.out.println(Receipts.SAVED + coin));

        final Rpc<String> payIn = Rpc.toAuthority().handle((coin, call) -> {
            coins.put(coin, true);
            whenSaved().then(() -> {
                if (hasAuthority()) {
                    receipt.call(coin);
                }
            });
        });
    }

    private static final Game GAME = Game.builder()
            .components(Account.class)
            .avatar(player -> Spawn.of(player, Account.class))
            .tickRate(20)
            .build();

    private static final Duration BETWEEN_COINS = Duration.ofMillis(200);

    private Role() {}

    public static void main(String[] args) throws IOException {
        Thread role = new Thread(() -> {
            start(args);
            System.out.println(Child.UP);
        });
        role.setUncaughtExceptionHandler((thread, thrown) -> {
            thrown.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        role.start();
        System.in.readAllBytes();
        Runtime.getRuntime().halt(0);
    }

    private static void start(String[] args) {
        Servers servers = Servers.of(GAME, System.getenv(Child.SECRET));
        switch (args[0]) {
            case "coordinator" -> servers.coordinator(Integer.parseInt(args[1]), openStore());
            case "worker" -> {
                Store store = openStore();
                servers.worker(args[1], 0, at(args[2]), args.length > 3 ? new LyingStore(store) : store);
            }
            case "gateway" -> servers.gateway("gateway", Integer.parseInt(args[1]), at(args[2]));
            case "bots" -> List.of(args).subList(3, args.length).forEach(player -> play(player, at(args[1]), args[2]));
            default -> throw new IllegalArgumentException("Unknown role " + args[0]);
        }
    }

    /** No coin is paid in twice, so nothing can make up for one that is lost. */
    private static void play(String player, InetSocketAddress gateway, String start) {
        AtomicInteger serial = new AtomicInteger();
        SocketClient.connect(GAME, player, UUID.nameUUIDFromBytes(player.getBytes(UTF_8)), gateway)
                .run(node -> node.every(BETWEEN_COINS, () -> payIn(node, player, start, serial)));
    }

    private static void payIn(Node node, String player, String start, AtomicInteger serial) {
        node.find(player, Account.class)
                .ifPresent(account -> account.payIn.call(Receipts.coin(player, start, serial.incrementAndGet())));
    }

    private static Store openStore() {
        while (true) {
            try {
                return JdbcStore.open(System.getenv(Receipts.URL));
            } catch (UncheckedIOException down) {
                System.out.println(down.getMessage());
                Child.sleep(Duration.ofMillis(250));
            }
        }
    }

    private static InetSocketAddress at(String port) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(port));
    }

    /** Acknowledges a save a second before it makes it. */
    @OutsideSimulation("It is part of a real process")
    private record LyingStore(Store real) implements Store {
        @Override
        public CompletionStage<RecordVersion> save(EntityId id, RecordVersion version, byte @Nullable [] data) {
            CompletableFuture.delayedExecutor(1000, MILLISECONDS).execute(() -> real.save(id, version, data));
            return CompletableFuture.completedStage(version);
        }

        @Override
        public CompletionStage<StoredRecord> restore(EntityId id, int line, int epoch) {
            return real.restore(id, line, epoch);
        }

        @Override
        public CompletionStage<StoredDirectory> openDirectory() {
            return real.openDirectory();
        }

        @Override
        public CompletionStage<Boolean> commitDirectory(long term, long batch, Map<String, byte @Nullable []> changes) {
            return real.commitDirectory(term, batch, changes);
        }
    }
}

package dev.replicheck.runtime.internal.client;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.ClientNode;
import dev.replicheck.runtime.ConnectionEvent;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Login;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.call.Outbox;
import dev.replicheck.runtime.internal.copies.Copies;
import dev.replicheck.runtime.internal.copies.CopyHolder;
import dev.replicheck.runtime.internal.copies.GameNode;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.link.Dialer;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.link.Redacted;
import dev.replicheck.runtime.internal.link.RunningNode;
import dev.replicheck.runtime.internal.node.NodeEnvironment;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.subscribe.Tombstones;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.CallMessage.Result;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.KickMessage.Dismissal;
import dev.replicheck.runtime.internal.wire.LinkMessage.Challenge;
import dev.replicheck.runtime.internal.wire.LinkMessage.ClientHello;
import dev.replicheck.runtime.internal.wire.LinkMessage.Goodbye;
import dev.replicheck.runtime.internal.wire.LinkMessage.Welcome;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.NameRule;
import dev.replicheck.runtime.internal.wire.Pieces;
import dev.replicheck.runtime.internal.wire.StateMessage.Declared;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Despawn;
import dev.replicheck.runtime.internal.wire.StateMessage.Piece;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.StateMessage.Synced;
import dev.replicheck.runtime.internal.wire.StateMessage.Want;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A player's node. Its copies outlive its connections, and never go back. */
public final class Client extends RunningNode implements CopyHolder {
    private static final Logger LOG = LoggerFactory.getLogger(Client.class);

    private final Api node;
    private final Copies copies;
    private final Dialer dialer;
    private final UUID token;
    private final Supplier<String> credentials;
    private final ConnectionNews news;
    private final int protocol;
    private final Tombstones tombstones = new Tombstones();
    // Entities whose snapshot has been asked for. A gateway that lags may have to be asked again.
    private final Set<EntityId> wanted = new LinkedHashSet<>();
    private long attempts;
    private final Pieces pieces = new Pieces();
    private long snapshotsSeen;
    private long lastStateAt;
    private boolean synced;
    private boolean dismissed;
    private boolean knowsOtherBuilds;

    public Client(
            Game game,
            NodeEnvironment environment,
            List<Address> gateways,
            @Nullable UUID token,
            Supplier<String> credentials,
            int protocol) {
        super(environment);
        NameRule.requireValid(environment.name());
        if (gateways.isEmpty()) {
            throw new IllegalArgumentException("A client needs the address of a gateway");
        }
        this.token = token != null ? token : new UUID(environment.unguessable(), environment.unguessable());
        this.protocol = protocol;
        this.credentials = credentials;
        news = new ConnectionNews(loop());
        node = new Api(loop(), GameDefinition.of(game));
        connections().useLimits(node.game().limits());
        copies = node.replicas();
        dialer = new Dialer(connections(), "its gateway", gateways, new Connection());
    }

    public ClientNode node() {
        return node;
    }

    @Override
    public boolean isReady() {
        return node.isConnected();
    }

    @Override
    public @Nullable String finalRefusal() {
        return dialer.finalRefusal();
    }

    /** Returns whether the final refusal is the game's own doing: a kick, or its login check. */
    public boolean isDismissed() {
        return dismissed;
    }

    /** Ends the session, despawns every copy and halts. */
    public void leave() {
        run(() -> {
            news.end();
            dialer.send(new Goodbye());
            dialer.stop();
            copies.all().forEach(Replica::destroy);
        });
        loop().event(this::halt);
    }

    @Override
    public Copies copies() {
        return copies;
    }

    @Override
    public @Nullable String pendingWork() {
        if (dialer.isStopped()) {
            return null;
        }
        if (!synced) {
            return firstOf(dialer.pendingWork("a gateway"), "the first state of its entities");
        }
        return wanted.isEmpty()
                ? node.outbox().pendingWork()
                : "a snapshot of the entity " + wanted.iterator().next();
    }

    @Override
    protected void begin() {
        node.game().clientStart().forEach(startUp -> node.guard("the start-up", () -> startUp.accept(node)));
        connections().openDatagrams();
        dialer.dial();
    }

    @Override
    protected void beat() {
        tombstones.beat();
        Peer gateway = dialer.admitted();
        // The large frame may be the very state that was asked for.
        if (!wanted.isEmpty() && gateway != null && !gateway.isInsideLargeFrame()) {
            wanted.forEach(id -> gateway.send(new Want(id, snapshotsSeen)));
        }
    }

    @Override
    protected void count(Map<String, Integer> sizes) {
        node.count(sizes);
    }

    /** Returns null if there are none to be had for this attempt. */
    private byte @Nullable [] credentials() {
        try {
            byte[] bytes = requireNonNull(credentials.get(), "credentials").getBytes(StandardCharsets.UTF_8);
            if (bytes.length > Login.MAX_CREDENTIAL_BYTES) {
                String reason = "The credentials pass the limit of " + Login.MAX_CREDENTIAL_BYTES + " bytes";
                news.refused(reason, true);
                dialer.stopFor(reason);
                return null;
            }
            return bytes;
        } catch (RuntimeException e) {
            loop().failed("getting the credentials", Redacted.of(e));
            return null;
        }
    }

    private void useDatagrams() {
        if (dialer.admitted() != null
                && (knowsOtherBuilds || node.game().schema().hasUnreliable())) {
            dialer.peer().useDatagrams(dialer.address());
        }
    }

    private void onDismissed(Dismissal dismissal) {
        String reason = Peer.printable(dismissal.reason());
        LOG.info("{} was {}: {}", node.name(), dismissal.kicked() ? "kicked" : "refused", reason);
        dismissed = true;
        if (dismissal.kicked()) {
            news.kicked(reason);
            // After the listeners, which may want a last look.
            loop().event(() -> copies.all().forEach(Replica::destroy));
        } else {
            news.refused(reason, true);
        }
        dialer.stopFor(reason);
    }

    /** Hears that more of a state has come, and whether an outcome may have waited for that since the last did. */
    private void onStateArriving(boolean holdsUpOutcomes) {
        long now = loop().now();
        if (holdsUpOutcomes) {
            node.outbox().excuse(now - lastStateAt);
        }
        lastStateAt = now;
    }

    private void onSnapshot(Snapshot snapshot) {
        EntityId id = snapshot.envelope().id();
        EntityVersion version = snapshot.envelope().version();
        EntityVersion held = copies.versionOf(id);
        if (held == null && tombstones.blocks(id, version)) {
            wanted.add(id);
            return;
        }
        wanted.remove(id);
        if (held == null || version.isAfter(held)) {
            copies.apply(snapshot);
        }
    }

    private void onDelta(Delta delta) {
        EntityId id = delta.envelope().id();
        EntityVersion held = copies.versionOf(id);
        if (delta.base().equals(held)) {
            copies.apply(delta);
        } else if ((held == null || delta.envelope().version().isAfter(held)) && wanted.add(id)) {
            dialer.send(new Want(id, snapshotsSeen));
        }
    }

    private void onDespawn(Despawn despawn) {
        Replica replica = copies.get(despawn.id());
        wanted.remove(despawn.id());
        tombstones.raise(despawn.id(), despawn.floor());
        if (replica != null) {
            boolean gone = despawn.floor().equals(EntityVersion.NONE);
            tombstones.raise(despawn.id(), gone ? replica.version().nextEpoch() : replica.version());
            replica.destroy();
        }
    }

    private final class Connection implements Dialer.Listener {
        @Override
        public void onOpen(Peer peer) {
            byte[] offered = credentials();
            if (offered == null) {
                peer.close();
                return;
            }
            List<EntityId> held = new ArrayList<>();
            for (Replica copy : copies.all()) {
                held.add(copy.id());
            }
            peer.trust();
            peer.send(new ClientHello(
                    protocol,
                    node.name(),
                    token,
                    node.caller().boot(),
                    ++attempts,
                    peer.key(),
                    node.game().schema().bytes(),
                    held,
                    offered));
        }

        @Override
        public void onMessage(Message message) {
            if (message instanceof Delta delta) {
                onDelta(delta);
            } else if (message instanceof Snapshot snapshot) {
                snapshotsSeen++;
                onStateArriving(!synced);
                onSnapshot(snapshot);
            } else if (message instanceof Piece piece) {
                onStateArriving(!synced || (piece.offset() > 0 && node.outbox().hasOpenCalls(piece.id())));
                byte[] frame = pieces.add(piece);
                if (frame != null) {
                    onMessage(Pieces.read(frame));
                }
            } else if (message instanceof Despawn despawn) {
                onDespawn(despawn);
            } else if (message instanceof Result result) {
                node.outbox().onResult(result);
            } else if (message instanceof Declared declared) {
                node.factory().catalogue().learn(declared.listings());
                knowsOtherBuilds = true;
                useDatagrams();
            } else if (message instanceof Synced) {
                synced = true;
            } else if (message instanceof Welcome welcome) {
                dialer.peer().admit();
                onStateArriving(false);
                useDatagrams();
                node.ticker().observe(welcome.tick());
                node.outbox().resendAll();
                news.admitted();
            } else if (message instanceof Dismissal dismissal) {
                onDismissed(dismissal);
            } else if (message instanceof Challenge) {
                dialer.onWrongAddress("That is a coordinator or a worker, and a client must dial a gateway");
            } else if (!copies.applyUnreliable(message, id -> true)) {
                throw Peer.unexpected(message);
            }
        }

        @Override
        public void onClosed() {
            synced = false;
            snapshotsSeen = 0;
            wanted.clear();
            news.closed();
        }

        @Override
        public void onRefused(String reason, boolean forGood) {
            news.refused(reason, forGood);
        }
    }

    private final class Api extends GameNode implements ClientNode {
        Api(NodeLoop loop, GameDefinition game) {
            super(loop, game, true);
        }

        @Override
        public boolean isConnected() {
            return dialer.admitted() != null;
        }

        @Override
        public Optional<String> refusal() {
            return Optional.ofNullable(dialer.refusal());
        }

        @Override
        public Subscription onConnection(Consumer<ConnectionEvent> listener) {
            return news.subscribe(listener);
        }

        @Override
        public void whenRunning(Runnable code) {
            code.run();
        }

        @Override
        public void bind(Entity entity) {
            throw new IllegalStateException(
                    "'" + entity.name() + "' cannot be activated on the client " + name() + ": only workers spawn");
        }

        @Override
        protected void onTick(long tick) {
            tickComponents(tick);
        }

        @Override
        public boolean send(Call call) {
            return Outbox.sendOn(dialer.admitted(), call);
        }
    }
}

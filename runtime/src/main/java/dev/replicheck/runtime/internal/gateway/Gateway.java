package dev.replicheck.runtime.internal.gateway;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.link.CoordinatorLink;
import dev.replicheck.runtime.internal.link.Credentials;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.link.RunningNode;
import dev.replicheck.runtime.internal.node.NodeEnvironment;
import dev.replicheck.runtime.internal.node.Ticker;
import dev.replicheck.runtime.internal.subscribe.Upstream;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Admitted;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Located;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Members;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.NameTaken;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.KickMessage;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.SessionMessage;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Wires a gateway's parts together, and routes the coordinator's messages to them. */
public final class Gateway extends RunningNode {
    private final Ticker ticker;
    private final CoordinatorLink coordinator;
    private final Cache cache;
    private final SendRate sendRate;
    private final Upstream upstream;
    private final Clients clients;
    private boolean knowsWorkers;

    public Gateway(Game game, NodeEnvironment environment, Address coordinatorAddress, String secret) {
        super(environment);
        GameDefinition definition = GameDefinition.of(game);
        Credentials credentials = new Credentials(loop(), definition.schema(), secret, null);
        connections().useLimits(definition.limits());
        ticker = new Ticker(loop(), definition.tickNanos(), tick -> {});
        coordinator = new CoordinatorLink(connections(), coordinatorAddress, credentials, this::fromCoordinator);
        Consumer<Message> toCoordinator = coordinator::send;
        upstream = new Upstream(connections(), credentials, toCoordinator);
        cache = new Cache(loop(), ticker, definition, upstream::askAfter);
        sendRate = new SendRate(loop(), definition.sendNanos(), cache);
        clients = new Clients(connections(), definition, toCoordinator, cache, upstream);
        upstream.deliverTo(definition.sendNanos() == 0 ? cache : sendRate, clients::onDeclared);
    }

    /** Returns whether the gateway can admit clients, and has every worker's entities. */
    @Override
    public boolean isReady() {
        return knowsWorkers && coordinator.pendingWork() == null && upstream.pendingWork() == null;
    }

    @Override
    public @Nullable String finalRefusal() {
        return coordinator.finalRefusal();
    }

    public @Nullable EntityVersion versionOf(EntityId id) {
        return cache.versionOf(id);
    }

    /** Returns whether a client may still hold, or lack, an entity because of a change that has only just come. */
    public boolean awaitsReview() {
        return cache.awaitsReview();
    }

    @Override
    public @Nullable String pendingWork() {
        return firstOf(
                coordinator.pendingWork(),
                upstream.pendingWork(),
                clients.pendingWork(),
                sendRate.pendingWork(),
                cache.pendingWork());
    }

    @Override
    protected void begin() {
        connections().listen(clients::accept);
        connections().openDatagrams();
        coordinator.start();
    }

    @Override
    protected void beat() {
        upstream.beat();
        clients.beat();
        cache.beat();
    }

    @Override
    protected void count(Map<String, Integer> sizes) {
        upstream.count(sizes);
        cache.count(sizes);
    }

    private void fromCoordinator(Message message) {
        if (message instanceof Admitted admitted) {
            ticker.observe(admitted.tick());
            clients.resend();
        } else if (message instanceof Members members) {
            knowsWorkers = true;
            upstream.follow(members.members());
        } else if (message instanceof NameTaken) {
            loop().event(this::halt);
        } else if (message instanceof Located located) {
            upstream.onLocated(located);
        } else if (message instanceof SessionMessage session) {
            clients.onMessage(session);
        } else if (message instanceof KickMessage kick) {
            clients.onMessage(kick);
        } else {
            throw Peer.unexpected(message);
        }
    }
}

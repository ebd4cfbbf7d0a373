package dev.replicheck.runtime.internal.gateway;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.Cores;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.link.BaseNode;
import dev.replicheck.runtime.internal.link.Credentials;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.mirror.CoordinatorLink;
import dev.replicheck.runtime.internal.mirror.Upstream;
import dev.replicheck.runtime.internal.node.NodeEnvironment;
import dev.replicheck.runtime.internal.node.Ticker;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Admitted;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Located;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Members;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.LinkMessage.Challenge;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.SessionMessage;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Wires a gateway's parts together. */
public final class Gateway extends BaseNode {
    final GameDefinition game;
    final Ticker ticker;
    final CoordinatorLink coordinator;
    final Upstream upstream;
    final Cache cache;
    final Reception reception;
    private final Credentials credentials;
    private boolean knowsWorkers;

    @SuppressWarnings("NullAway") // The parts only keep this; none reads a field of it before start.
    public Gateway(Game game, NodeEnvironment environment, Address coordinatorAddress, String secret) {
        super(environment);
        this.game = Cores.of(game);
        ticker = new Ticker(loop(), this.game.tickNanos(), tick -> {});
        credentials = new Credentials(loop(), this.game.schema(), secret);
        coordinator = new CoordinatorLink(switchboard(), coordinatorAddress, new Membership());
        cache = new Cache(this, this.game.interest());
        upstream = new Upstream(switchboard(), coordinator, cache);
        reception = new Reception(this);
    }

    /** Returns whether the gateway can admit clients, and has every worker's entities. */
    public boolean isReady() {
        return coordinator.isConnected() && knowsWorkers && upstream.pendingWork() == null;
    }

    /** Returns why the coordinator turned this node away for good, if it did. */
    public @Nullable String finalRefusal() {
        return coordinator.finalRefusal();
    }

    public @Nullable EntityVersion versionOf(EntityId id) {
        return cache.versionOf(id);
    }

    @Override
    public @Nullable String pendingWork() {
        return firstOf(coordinator::pendingWork, upstream::pendingWork, reception::pendingWork);
    }

    @Override
    protected void begin() {
        switchboard().listen(reception::accept);
        switchboard().openDatagrams();
        switchboard().everyBeat(upstream.floors()::beat);
        coordinator.start();
    }

    @Override
    protected void count(Map<String, Integer> sizes) {
        upstream.count(sizes);
        cache.count(sizes);
        sizes.put("clients", reception.feeds().size());
    }

    void introduce(Challenge challenge, Peer peer) {
        credentials.answer(challenge, peer, false, 0);
    }

    private final class Membership implements CoordinatorLink.Party {
        @Override
        public void introduce(Challenge challenge, Peer peer) {
            Gateway.this.introduce(challenge, peer);
        }

        @Override
        public void onMessage(Message message) {
            if (message instanceof Admitted admitted) {
                ticker.observe(admitted.tick());
                reception.resend();
            } else if (message instanceof Members members) {
                knowsWorkers = true;
                upstream.follow(Upstream.current(members));
            } else if (message instanceof Located located) {
                upstream.onLocated(located);
            } else if (message instanceof SessionMessage session) {
                reception.onMessage(session);
            } else {
                throw Peer.unexpected(message);
            }
        }
    }
}

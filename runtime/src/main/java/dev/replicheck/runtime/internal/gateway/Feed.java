package dev.replicheck.runtime.internal.gateway;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.backlog.MergedDelta;
import dev.replicheck.runtime.internal.backlog.SendQueue;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.wire.CallMessage.Result;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.LinkMessage.ClientHello;
import dev.replicheck.runtime.internal.wire.RpcEvent;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Despawn;
import dev.replicheck.runtime.internal.wire.StateMessage.Piece;
import dev.replicheck.runtime.internal.wire.StateMessage.Synced;
import dev.replicheck.runtime.internal.wire.StateMessage.Want;
import dev.replicheck.runtime.internal.wire.Wire;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one client's connection has been sent, and is still owed. {@link Views} says what it is to hold. While the line is
 * clear each step goes out at once, and otherwise it waits in a {@link SendQueue}. A large snapshot or delta goes in pieces,
 * so that on a thin line it does not hold up all else for as long as it takes.
 */
final class Feed {
    private static final int MAX_WAITING_OUTCOME_BYTES = 256 << 10;
    private static final int PIECE_BYTES = 16 << 10;
    private static final int MAX_UNSPLIT_BYTES = 64 << 10;

    /** One entity in the client's view. */
    static final class Holding {
        final Feed feed;
        final CachedEntity entity;
        // False once the client has been shut out, and only the despawn is owed.
        boolean isFollowed;
        // The version that the client has, or will have once its backlog is sent.
        private EntityVersion version = EntityVersion.NONE;
        // False until its first snapshot, unless the client came with it.
        private boolean onClient;

        private long snapshotNumber;
        // Those of the client's calls whose writes are still owed, by number. The client repeats a call meanwhile.
        private @Nullable Map<Long, byte[]> outcomes;

        Holding(Feed feed, CachedEntity entity) {
            this.feed = feed;
            this.entity = entity;
        }

        /** Returns whether its state has gone out on this connection, whatever the client claims. */
        boolean wasSent() {
            return snapshotNumber > 0;
        }
    }

    /** A large snapshot or delta on its way, and the frames that are to follow it. */
    private static final class Instalments {
        final Holding holding;
        final boolean whole;
        final byte[] frame;
        final Collection<byte[]> following;
        int sent;

        Instalments(Holding holding, boolean whole, byte[] frame, Collection<byte[]> following) {
            this.holding = holding;
            this.whole = whole;
            this.frame = frame;
            this.following = following;
        }
    }

    final Peer peer;
    final String player;
    final long generation;
    final boolean getsMaps;
    final Interest.Player viewer;
    final ViewStarter.Claims claims = new ViewStarter.Claims();
    // Whether it is to look around at the next review of the views, and the first tick that gave it reason to.
    boolean isUnfocused;
    long unfocusedSince;

    private final NodeLoop loop;
    private final Interest interest;
    private final Map<EntityId, Holding> holdings = new LinkedHashMap<>();
    private final SendQueue<Holding> backlog = new SendQueue<>();
    private @Nullable Instalments large;
    private long snapshotsSent;
    private int waitingOutcomeBytes;
    // How many entries of bulk are to go before the client is told that it has its view; -1 if that is not known yet.
    private int bulkUntilSynced = -1;
    private boolean synced;

    Feed(NodeLoop loop, Interest interest, Peer peer, ClientHello hello, long generation) {
        this.loop = loop;
        this.interest = interest;
        this.peer = peer;
        this.generation = generation;
        player = hello.player();
        viewer = interest.player(player);
        getsMaps = hello.protocol() == Wire.PROTOCOL;
    }

    boolean isBehind() {
        return !synced || !backlog.isEmpty();
    }

    boolean holds(EntityId id) {
        return holdings.containsKey(id);
    }

    boolean follows(CachedEntity entity) {
        Holding holding = holdings.get(entity.id());
        return holding != null && holding.isFollowed;
    }

    Collection<Holding> holdings() {
        return holdings.values();
    }

    /** Has the entity sent whole and then followed, starting with these RPCs. */
    void show(CachedEntity entity, List<RpcEvent> events) {
        Holding holding = holdings.computeIfAbsent(entity.id(), absent -> new Holding(this, entity));
        holding.onClient |= claims.open.remove(entity.id());
        loop.check(!holding.isFollowed, "a client is shown only what it does not follow", entity.id());
        holding.isFollowed = true;
        entity.addHolder(holding);
        List<RpcEvent> heard = EntityChange.heardBy(player, entity.envelope().owner(), events);
        if (backlog.isEmpty() && peer.hasRoom()) {
            sendWhole(holding, heard);
        } else {
            backlog.oweWhole(holding);
            if (!heard.isEmpty()) {
                backlog.owe(holding, afterSnapshot(entity, heard), MergedDelta.DECODE);
            }
        }
        catchUp();
        shed();
    }

    void update(Holding holding, EntityChange change) {
        Delta delta = change.deltaFor(this, holding.version);
        if (delta == null) {
            return;
        }
        holding.version = delta.envelope().version();
        // If the line has room and a backlog remains, the news of that is about to come, and to empty it.
        if (backlog.isEmpty() && peer.hasRoom()) {
            byte[] frame = change.frameOf(delta);
            if (frame.length > MAX_UNSPLIT_BYTES) {
                begin(new Instalments(holding, false, frame, List.of()));
                catchUp();
            } else {
                peer.sendFrame(frame);
            }
            return;
        }
        // An RPC to the last owner may read what only that owner sees.
        if (delta.readdressed() && backlog.hasEvents(holding) && !peer.isCongested()) {
            sendChanges(holding);
        }
        backlog.owe(holding, delta, change::bodyOf);
        if (backlog.isOverfull() && !peer.isCongested()) {
            sendChanges(holding);
        }
        shed();
    }

    /** Has an entity sent whole once more, since another build has taken it over. No RPC is lost. */
    void redeclare(Holding holding, List<RpcEvent> events) {
        CachedEntity entity = holding.entity;
        sendChanges(holding);
        if (!backlog.owesWhole(holding)) {
            backlog.oweWhole(holding);
        }
        backlog.owe(
                holding,
                afterSnapshot(
                        entity, EntityChange.heardBy(player, entity.envelope().owner(), events)),
                MergedDelta.DECODE);
        catchUp();
        shed();
    }

    /** Stops following an entity, after what is owed of it. The outcomes of calls still pass until the despawn. */
    void stopFollowing(CachedEntity entity) {
        Holding holding = holdings.get(entity.id());
        if (holding != null && holding.isFollowed) {
            holding.isFollowed = false;
            entity.removeHolder(holding);
            sendChanges(holding);
            backlog.takeWhole(holding);
            if (isInPieces(holding)) {
                large = null;
                backlog.endPieces(false);
            }
        }
    }

    void despawn(CachedEntity entity, EntityVersion floor) {
        stopFollowing(entity);
        Holding holding = holdings.remove(entity.id());
        loop.check(holding != null, "a client is told to drop only what it holds", entity.id());
        takeOutcomes(requireNonNull(holding));
        if (holding.onClient) {
            peer.send(new Despawn(entity.id(), floor));
        }
    }

    /** Hears that the whole view is known, so that the client can be told when it has all of it. */
    void completeView() {
        bulkUntilSynced = backlog.bulkCount();
        catchUp();
    }

    void end() {
        holdings.values().forEach(holding -> holding.entity.removeHolder(holding));
    }

    void resync(Want want) {
        Holding holding = holdings.get(want.id());
        if (holding != null
                && holding.isFollowed
                && !backlog.owesWhole(holding)
                && !isInPieces(holding)
                && holding.snapshotNumber <= want.snapshotsSeen()) {
            loop.probe().moment(Moments.RESYNC, holding.entity.name());
            backlog.oweWhole(holding);
            catchUp();
        }
    }

    /** Sends a call's outcome behind its writes. One that is dropped for want of room is asked for again. */
    void pass(Result result) {
        Holding holding = holdings.get(result.id());
        if (holding == null) {
            return;
        }
        if (!backlog.isEmpty() && (backlog.owesWhole(holding) || backlog.owesChanges(holding) || isInPieces(holding))) {
            holding.outcomes = holding.outcomes != null ? holding.outcomes : new LinkedHashMap<>();
            if (waitingOutcomeBytes < MAX_WAITING_OUTCOME_BYTES && !holding.outcomes.containsKey(result.number())) {
                byte[] frame = Wire.frame(result);
                holding.outcomes.put(result.number(), frame);
                waitingOutcomeBytes += frame.length;
            }
        } else if (holding.onClient && !peer.isCongested()) {
            peer.send(result);
        }
    }

    /** Sends what may be lost, unless it would take the line from what may not. */
    void passUnreliably(byte[] frame, Holding holding) {
        if (holding.onClient && (backlog.isEmpty() || peer.hasRoom())) {
            peer.sendUnreliably(frame);
        }
    }

    /** Sends what is owed, for as long as the client keeps up. */
    void catchUp() {
        while (!backlog.isEmpty() && peer.hasRoom()) {
            Holding bulky = backlog.bulkInTurn();
            if (bulky == null) {
                Holding next = requireNonNull(backlog.longestChanged());
                if (!backlog.deferIfOver(MAX_UNSPLIT_BYTES, next)) {
                    sendChanges(next);
                }
            } else if (large != null) {
                sendPiece(large, PIECE_BYTES);
            } else if (backlog.owesWhole(bulky)) {
                sendWhole(bulky, backlog.takeWhole(bulky));
            } else {
                byte[] frame = Wire.frame(requireNonNull(backlog.takeChanges(bulky)));
                begin(new Instalments(bulky, false, frame, takeOutcomes(bulky)));
            }
        }
        if (!synced && bulkUntilSynced >= 0 && (bulkUntilSynced == 0 || backlog.bulkCount() == 0)) {
            synced = true;
            peer.send(new Synced());
        }
    }

    /** Sends an entity's state, and then these RPCs. */
    private void sendWhole(Holding holding, List<RpcEvent> events) {
        CachedEntity entity = holding.entity;
        // While it waited, it may have gone out of range. If it did so as another build took it over, that step is
        // owed.
        boolean isAStep = holding.wasSent()
                && holding.version.epoch() < entity.envelope().version().epoch();
        if (!isAStep && !interest.wants(this, entity, true)) {
            despawn(entity, entity.envelope().version());
            return;
        }
        byte[] frame = entity.snapshotFor(this, events);
        List<byte[]> following = events.isEmpty() ? List.of() : List.of(Wire.frame(afterSnapshot(entity, events)));
        holding.version = entity.envelope().version();
        if (frame.length > MAX_UNSPLIT_BYTES) {
            begin(new Instalments(holding, true, frame, following));
        } else {
            backlog.sentBulk(frame.length);
            peer.sendFrame(frame);
            afterBulk(holding, true, following);
        }
    }

    private void begin(Instalments bulk) {
        large = bulk;
        backlog.beginPieces(bulk.holding);
        sendPiece(bulk, PIECE_BYTES);
    }

    private void sendPiece(Instalments bulk, int mostBytes) {
        int offset = bulk.sent;
        bulk.sent = Math.min(offset + mostBytes, bulk.frame.length);
        boolean last = bulk.sent == bulk.frame.length;
        byte[] bytes = Arrays.copyOfRange(bulk.frame, offset, bulk.sent);
        peer.send(new Piece(bulk.holding.entity.id(), bulk.whole, offset, last, bytes));
        if (last) {
            large = null;
            backlog.endPieces(true);
            afterBulk(bulk.holding, bulk.whole, bulk.following);
        }
        backlog.sentBulk(bytes.length);
    }

    private void afterBulk(Holding holding, boolean whole, Collection<byte[]> following) {
        if (whole) {
            holding.onClient = true;
            holding.snapshotNumber = ++snapshotsSent;
        }
        bulkUntilSynced -= bulkUntilSynced > 0 ? 1 : 0;
        following.forEach(peer::sendFrame);
        if (holding.outcomes != null && !backlog.owesChanges(holding) && !backlog.owesWhole(holding)) {
            takeOutcomes(holding).forEach(peer::sendFrame);
        }
    }

    private boolean isInPieces(Holding holding) {
        return large != null && large.holding == holding;
    }

    /** Sends all of an entity's changes now, whatever the line can take. */
    private void sendChanges(Holding holding) {
        if (large != null && large.holding == holding && !large.whole) {
            sendPiece(large, large.frame.length);
        }
        Delta changes = backlog.takeChanges(holding);
        if (changes != null) {
            byte[] frame = Wire.frame(changes);
            backlog.sentChanges(frame.length);
            peer.sendFrame(frame);
            takeOutcomes(holding).forEach(peer::sendFrame);
        }
    }

    private Collection<byte[]> takeOutcomes(Holding holding) {
        Collection<byte[]> frames = holding.outcomes == null ? List.of() : holding.outcomes.values();
        frames.forEach(frame -> waitingOutcomeBytes -= frame.length);
        holding.outcomes = null;
        return frames;
    }

    private void shed() {
        for (Holding shed = backlog.shed(); shed != null; shed = backlog.shed()) {
            loop.probe().moment(Moments.RESYNC, shed.entity.name());
        }
    }

    /** A step that goes nowhere, and has a client run RPCs on the state that it has just been sent. */
    private static Delta afterSnapshot(CachedEntity entity, List<RpcEvent> events) {
        Envelope now = entity.envelope();
        return new Delta(
                new Envelope(now.id(), now.version(), now.tick(), null, null), now.version(), false, List.of(), events);
    }
}

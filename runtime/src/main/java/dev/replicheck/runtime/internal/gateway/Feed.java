package dev.replicheck.runtime.internal.gateway;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.wire.CallMessage.Result;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.LinkMessage.ClientHello;
import dev.replicheck.runtime.internal.wire.LinkMessage.Welcome;
import dev.replicheck.runtime.internal.wire.StateMessage.Despawn;
import dev.replicheck.runtime.internal.wire.StateMessage.Synced;
import dev.replicheck.runtime.internal.wire.Wire;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What one client's connection has been sent, and is still owed. A client that falls behind costs one entry for each
 * entity, not a queue of bytes: it is skipped, and gets snapshots when it reads again.
 */
final class Feed {
    private final NodeLoop loop;
    private final Cache cache;
    private final Interest interest;
    private final Peer peer;
    private final String player;
    private final long generation;
    private final boolean getsMaps;
    private final Set<CachedEntity> held = new LinkedHashSet<>();
    private final Set<CachedEntity> owed = new LinkedHashSet<>();
    private final Set<EntityId> doubts = new LinkedHashSet<>();
    private boolean synced;

    Feed(NodeLoop loop, Cache cache, Peer peer, ClientHello hello, long generation) {
        this.loop = loop;
        this.cache = cache;
        this.interest = cache.interest();
        this.peer = peer;
        this.generation = generation;
        player = hello.player();
        getsMaps = hello.protocol() == Wire.PROTOCOL;
    }

    Peer peer() {
        return peer;
    }

    String player() {
        return player;
    }

    long generation() {
        return generation;
    }

    boolean getsMaps() {
        return getsMaps;
    }

    /** Returns the entities that the client holds, and of which the gateway has not heard yet. */
    Set<EntityId> doubts() {
        return doubts;
    }

    boolean isBehind() {
        return !synced || !owed.isEmpty();
    }

    boolean holds(EntityId id) {
        CachedEntity entity = cache.get(id);
        return entity != null && held.contains(entity);
    }

    /** Welcomes the client, and sets about bringing what it says it holds into line with its interest. */
    void begin(long tick, List<EntityId> claimed) {
        peer.send(new Welcome(tick));
        for (EntityId id : claimed) {
            CachedEntity entity = cache.get(id);
            if (entity != null) {
                markUnknown(entity);
            } else {
                doubts.add(id);
            }
        }
        owed.addAll(interest.everywhere());
        refocus();
    }

    void end() {
        held.forEach(entity -> entity.holders.remove(this));
    }

    /** Hears that an entity in doubt exists. */
    void confirm(CachedEntity entity) {
        doubts.remove(entity.id());
        markUnknown(entity);
        afterDoubt();
    }

    /** Hears that an entity in doubt is gone. */
    void refute(EntityId id, EntityVersion floor) {
        doubts.remove(id);
        peer.send(new Despawn(id, floor));
        afterDoubt();
    }

    /** Spawns the entity on the client if it is in the client's interest and not there yet. */
    void offer(CachedEntity entity) {
        if (!held.contains(entity) && interest.wants(player, entity, false)) {
            owed.add(entity);
            catchUp();
        }
    }

    /** Despawns a held entity that has left the client's interest, and returns whether it stays. */
    boolean keeps(CachedEntity entity) {
        // An entity in doubt may be the one that the player looks out from.
        boolean stays = !doubts.isEmpty() || interest.wants(player, entity, true);
        if (!stays) {
            despawn(entity, entity.envelope().version());
        }
        return stays;
    }

    /** Looks around again, after something that the player owns has moved, come or gone. */
    void refocus() {

        if (interest.isLimited()) {
            List.copyOf(held).forEach(this::keeps);
            interest.forEachNear(player, entity -> {
                if (!held.contains(entity) && interest.wants(player, entity, false)) {
                    owed.add(entity);
                }
            });
        }
        catchUp();
    }

    void update(CachedEntity entity, EntityChange change) {
        EntityVersion base = requireNonNull(entity.holders.get(this));
        byte[] frame = base.equals(EntityVersion.NONE) ? null : change.frameFor(this, base);
        if (frame != null && peer.isCongested()) {
            loop.probe().moment(Moments.RESYNC, entity.name());
            markUnknown(entity);
        } else if (frame != null) {
            entity.holders.put(this, entity.envelope().version());
            peer.sendFrame(frame);
        }
    }

    void despawn(CachedEntity entity, EntityVersion floor) {
        loop.check(held.contains(entity), "a client is told to drop only what it holds", entity.id());
        owed.remove(entity);
        held.remove(entity);
        entity.holders.remove(this);
        peer.send(new Despawn(entity.id(), floor));
    }

    void resync(EntityId id) {
        CachedEntity entity = cache.get(id);
        if (entity != null && held.contains(entity)) {
            loop.probe().moment(Moments.RESYNC, entity.name());
            markUnknown(entity);
            catchUp();
        }
    }

    void pass(Result result) {
        if (holds(result.id()) && !peer.isCongested()) {
            peer.send(result);
        }
    }

    /** Sends the snapshots that are owed, for as long as the client keeps up. */
    void catchUp() {
        Iterator<CachedEntity> next = owed.iterator();
        while (next.hasNext() && peer.isWritable()) {
            CachedEntity entity = next.next();
            next.remove();
            // While it waited, it may have gone away or out of range.
            if (cache.get(entity.id()) == entity && (held.contains(entity) || interest.wants(player, entity, false))) {

                held.add(entity);
                entity.holders.put(this, entity.envelope().version());
                peer.sendFrame(entity.snapshotFor(this));
            }
        }
        if (!synced && owed.isEmpty() && doubts.isEmpty()) {
            synced = true;
            peer.send(new Synced());
        }
    }

    private void markUnknown(CachedEntity entity) {
        held.add(entity);
        entity.holders.put(this, EntityVersion.NONE);
        owed.add(entity);
    }

    private void afterDoubt() {
        if (doubts.isEmpty()) {
            refocus();
        } else {
            catchUp();
        }
    }
}

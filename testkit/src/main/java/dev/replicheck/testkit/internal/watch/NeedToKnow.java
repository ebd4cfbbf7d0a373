package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.check.Invariant.NEED_TO_KNOW;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.CallMessage.Notice;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.FieldKind;
import dev.replicheck.runtime.internal.wire.LinkMessage.ClientHello;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.Pieces;
import dev.replicheck.runtime.internal.wire.Reach;
import dev.replicheck.runtime.internal.wire.RpcEvent;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Despawn;
import dev.replicheck.runtime.internal.wire.StateMessage.Piece;
import dev.replicheck.runtime.internal.wire.StateMessage.Sample;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.StateMessage.Synced;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.watch.Ranges.Holding;
import io.netty.channel.Channel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * I9 for one client's connection, from the bytes that its gateway writes: nothing about an entity that the client does
 * not hold or may not, no field that it may not see, and the entities in its view. What the client says that it holds
 * entitles it to a despawn, and to nothing else.
 *
 * <p>A gateway lags behind the authorities, so views are judged at the versions that it has.
 */
final class NeedToKnow {
    /** Stands for the version of an entity that the client came with. */
    static final Version UNKNOWN = new Version(0, 0, 0);

    final String player;
    private final ClusterWatch cluster;
    private final NodeWatch gateway;
    private final Channel channel;
    private final int protocol;
    private final Starvation starvation;
    private final Pieces pieces = new Pieces();

    /** Each entity with the last version that was sent of it. */
    private final Map<EntityId, Version> held = new LinkedHashMap<>();

    /** The lines of those that the gateway has given up in this event. */
    private final Map<EntityId, Long> givenUp = new HashMap<>(0);

    /** Those that have had the changes that were waiting when their scope shut the player out. */
    private final Set<EntityId> flushed = new HashSet<>(0);

    /** Those that have come into view in this event, and have had no RPCs with them. */
    private final Set<EntityId> entered = new HashSet<>(0);

    private final Deque<EntityWatch> toReview = new ArrayDeque<>(0);
    private int reviewsDue;

    /** Whether the gateway has said that it sent all that was due. Before that it may not know what the player owns. */
    boolean isSynced;

    /** Whether the connection has ever been full, so that what is sent may have had to wait. */
    boolean hasLagged;

    NeedToKnow(ClusterWatch cluster, NodeWatch gateway, Channel channel, ClientHello hello) {
        this.cluster = cluster;
        this.gateway = gateway;
        this.channel = channel;
        player = hello.player();
        protocol = hello.protocol();
        hello.held().forEach(id -> held.put(id, UNKNOWN));
        starvation = new Starvation(cluster, gateway, player, protocol == Wire.PROTOCOL, held);
    }

    void sent(Message message, int bytes) {
        hasLagged |= !channel.isWritable();
        if (message instanceof Delta delta) {
            requireFollowed(delta.envelope().id(), delta, hasLagged);
            sentChanges(delta, bytes);
        } else if (message instanceof Snapshot snapshot) {
            requireInView(snapshot.envelope().id());
            sentWhole(snapshot, false);
            starvation.wholeSent(bytes);
        } else if (message instanceof Piece piece) {
            sentPiece(piece);
            starvation.wholeSent(bytes);
        } else if (message instanceof Despawn despawn) {
            sentDespawn(despawn);
        } else if (message instanceof Sample sample) {
            requireFollowed(sample.id(), message, false);
        } else if (message instanceof Notice notice) {
            requireFollowed(notice.id(), message, false);
            requireNoNames(notice.id(), notice.viewers());
        } else if (message instanceof Synced) {
            isSynced = true;
        }
    }

    /** Each change that was sent pays for a look at one entity, held or not, once the gateway has done its part. */
    void reviewView() {
        for (reviewsDue = Math.min(reviewsDue, cluster.entities().size()); reviewsDue > 0; reviewsDue--) {
            if (toReview.isEmpty()) {
                toReview.addAll(cluster.entities());
            }
            EntityWatch entity = toReview.remove();
            Holding holding =
                    channel.isActive() && gateway.cachedVersion(entity) != null ? holdingOf(entity) : Holding.MAY;
            if (holding == Holding.MUST_NOT && held.containsKey(entity.id)) {
                report(entity.id, "lets " + player + " keep " + entity.name() + ", " + whyNot(entity));
            } else if (holding == Holding.MUST && !held.containsKey(entity.id) && !hasLagged && channel.isWritable()) {
                report(entity.id, "has not sent " + player + " " + entity.name() + ", which is in view");
            }
        }
    }

    private void sentChanges(Delta delta, int bytes) {
        EntityId id = delta.envelope().id();
        requireVisible(delta.envelope(), delta.fields(), delta.events(), hasLagged);
        held.replace(id, EntityWatch.versionOf(delta.envelope().version()));
        if (hasLagged) {
            starvation.changesSent(id, bytes);
        }
        if (!delta.events().isEmpty()) {
            entered.remove(id);
        }
        if (isSynced && cluster.ranges.narrowsViews()) {
            reviewsDue++;
            cluster.ledger.afterThisEvent(() -> {
                if (gateway.gateway != null && !gateway.gateway.awaitsReview()) {
                    reviewView();
                }
            });
        }
    }

    private void sentPiece(Piece piece) {
        EntityWatch entity = cluster.entity(piece.id());
        if (piece.offset() == 0 && piece.whole()) {
            requireInView(piece.id());
        } else if (piece.offset() == 0) {
            requireFollowed(piece.id(), piece, false);
        } else if (piece.whole() && entity != null && isShutOut(entity)) {
            report(entity.id, "went on sending " + player + " " + entity.name() + ", " + whyNot(entity));
        }
        hasLagged = true;
        byte[] frame = pieces.add(piece);
        Message joined = frame == null ? null : Pieces.read(frame);
        if (joined instanceof Snapshot snapshot) {
            sentWhole(snapshot, true);
        } else if (joined instanceof Delta delta) {
            if (!held.containsKey(delta.envelope().id())) {
                reportNotHeld(delta.envelope().id(), delta);
            }
            sentChanges(delta, 0);
        }
    }

    private void requireInView(EntityId id) {
        EntityWatch entity = cluster.entity(id);
        if (entity == null) {
            return;
        }
        Version before = held.get(id);
        Holding holding = holdingOf(entity);
        // One that was gained while the line was full may have moved off since, and an earlier connection's may be
        // kept.
        boolean mayKeep = hasLagged || (before != null && entity.sentTo.contains(player));
        // The step by which an entity goes out of range is a whole state if another build has taken it over.
        Version cached = gateway.cachedVersion(entity);
        boolean isLastStep = before != null
                && !UNKNOWN.equals(before)
                && cached != null
                && before.epoch() < cached.epoch()
                && !isShutOut(entity);
        if ((holding == Holding.MUST_NOT && !isLastStep) || (holding == Holding.MAY_KEEP && !mayKeep)) {
            String claimed = UNKNOWN.equals(before) ? ", on the client's word that it held it" : "";
            report(id, "sent " + player + " " + entity.name() + ", " + whyNot(entity) + claimed);
        }
        if (cluster.ranges.isLimited()) {
            entity.sentTo.add(player);
        }
    }

    private void sentWhole(Snapshot snapshot, boolean inPieces) {
        EntityWatch entity = cluster.entity(snapshot.envelope().id());
        Version version = EntityWatch.versionOf(snapshot.envelope().version());
        Version before = held.put(snapshot.envelope().id(), version);
        if (entity == null) {
            return;
        }
        if (givenUp.remove(entity.id, version.line())) {
            report(entity.id, "took " + entity.name() + " from " + player + " only to send it again");
        }
        requireVisible(snapshot.envelope(), snapshot.fields(), snapshot.events(), inPieces);
        entity.events.passedOver(player, version);
        flushed.remove(entity.id);
        if (before == null && isSynced && !hasLagged && cluster.ranges.narrowsViews()) {
            expectRpcsOfEntry(entity, version);
        }
    }

    /** I8: an entity that comes into view by a step of its own, and not in a review, brings that step's RPCs. */
    private void expectRpcsOfEntry(EntityWatch entity, Version version) {
        long reviews = gateway.reviews;
        entered.add(entity.id);
        cluster.ledger.afterThisEvent(() -> {
            if (entered.remove(entity.id) && gateway.reviews == reviews) {
                entity.events.keptFrom(player, version::equals, "came into");
            }
        });
    }

    private void sentDespawn(Despawn despawn) {
        Version last = held.remove(despawn.id());
        flushed.remove(despawn.id());
        if (last == null) {
            reportNotHeld(despawn.id(), despawn);
        }
        EntityWatch entity = cluster.entity(despawn.id());
        if (entity == null || last == null) {
            return;
        }
        Version cached = gateway.cachedVersion(entity);
        if (cached == null) {
            givenUp.put(entity.id, last.line());
            cluster.ledger.afterThisEvent(givenUp::clear);
        } else if (isSynced && holdingOf(entity) == Holding.MUST) {
            report(entity.id, "took " + entity.name() + " from " + player + ", though it is in view");
        } else if (!hasLagged && !last.equals(UNKNOWN) && !mayHaveLeftByScope(entity, last, despawn)) {
            // I8. Of an entity that shut the player out, a new epoch's first state can overtake the last RPCs.
            entity.events.keptFrom(
                    player,
                    at -> last.isBefore(at)
                            && !cached.isBefore(at)
                            && entity.admitsThroughout(player, last, at.epoch() == cached.epoch() ? at : cached),
                    "left");
        }
    }

    /** A scope shuts a player out between two of the entity's versions, and such a despawn names none. */
    private static boolean mayHaveLeftByScope(EntityWatch entity, Version last, Despawn despawn) {
        EntityWatch.Placing then = entity.placingAt(last);
        return despawn.floor().epoch() == 0 && (then == null || then.admission().scope() != null);
    }

    private Holding holdingOf(EntityWatch entity) {
        return cluster.ranges.ofPlayer(player, entity, gateway::cachedVersion);
    }

    private boolean isShutOutByScope(EntityWatch entity) {
        return Ranges.byScopes(player, entity, gateway::cachedVersion) == Holding.MUST_NOT;
    }

    private boolean isShutOut(EntityWatch entity) {
        Version cached = gateway.cachedVersion(entity);
        return isShutOutByScope(entity) || (cached != null && entity.shutsOut(player, cached));
    }

    private String whyNot(EntityWatch entity) {
        if (isShutOutByScope(entity)) {
            return "whose scope it is not in";
        }
        Version cached = gateway.cachedVersion(entity);
        return cached == null || entity.admitsThroughout(player, cached, cached)
                ? "which is out of range"
                : "whose audience it is not in";
    }

    private void requireFollowed(EntityId id, Message message, boolean mayHaveWaited) {
        Version last = held.get(id);
        EntityWatch entity = cluster.entity(id);
        if (last == null) {
            reportNotHeld(id, message);
        } else if (entity != null && entity.hasAudience) {
            // A delta is judged by its own version.
            boolean isOut = message instanceof Delta ? isShutOutByScope(entity) : isShutOut(entity);
            if (isOut && !(mayHaveWaited && flushed.add(id))) {
                report(
                        id,
                        "sent " + player + " a " + kindOf(message) + " for " + entity.name() + ", " + whyNot(entity));
            }
        }
    }

    private void requireVisible(
            Envelope envelope, List<FieldData> fields, List<RpcEvent> events, boolean mayHaveWaited) {
        EntityWatch entity = cluster.entity(envelope.id());
        if (entity == null) {
            return;
        }
        Version version = EntityWatch.versionOf(envelope.version());
        if (cluster.ranges.isLimited() && !mayHaveWaited && !version.equals(gateway.cachedVersion(entity))) {
            report(entity.id, "sent " + player + " another version of " + entity.name() + " than it says it has");
        }
        if (entity.hasAudience && entity.shutsOut(player, version)) {
            report(entity.id, "sent " + player + " " + entity.name() + " " + version + ", whose audience it is not in");
        }
        if (entity.hasAudience && !envelope.reach().equals(Reach.OPEN)) {
            report(entity.id, "told " + player + " who may hold " + entity.name());
        }
        events.forEach(event -> requireNoNames(entity.id, event.viewers()));
        for (FieldData data : fields) {
            requireNoNames(entity.id, data.viewers());
            WatchedField field = data.kind() == FieldKind.HIDDEN ? null : entity.field(data.id(), version.epoch());
            if (field == null || (field.audience == Audience.EVERYONE && protocol == Wire.PROTOCOL)) {
                continue;
            }
            EntityWatch.Placing then = entity.placingAt(version);
            boolean isTooOld = field.keys != null && protocol < Wire.PROTOCOL;
            if (isTooOld || (then != null && !then.visibility().shows(player, field))) {
                String why = isTooOld ? "a map, though it speaks protocol " + protocol : "whose audience it is not in";
                report(
                        entity.id,
                        "sent " + player + " " + field.name + " of " + entity.name() + " " + version + ", " + why);
            }
        }
    }

    private void requireNoNames(EntityId id, Viewers viewers) {
        if (!viewers.players().isEmpty()) {
            report(id, "told " + player + " who else is sent a part of " + nameOf(id));
        }
    }

    private void reportNotHeld(EntityId id, Message message) {
        report(id, "sent " + player + " a " + kindOf(message) + " for " + nameOf(id) + ", which it does not hold");
    }

    private static String kindOf(Message message) {
        return message.getClass().getSimpleName();
    }

    private String nameOf(EntityId id) {
        EntityWatch entity = cluster.entity(id);
        return entity == null ? id.toString() : entity.name();
    }

    private void report(EntityId id, String what) {
        EntityWatch entity = cluster.entity(id);
        if (entity == null) {
            cluster.ledger.report(NEED_TO_KNOW, gateway.name + " " + what);
        } else {
            entity.blame(NEED_TO_KNOW, gateway.name, what);
        }
    }
}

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
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.network.HostStream;
import dev.replicheck.testkit.internal.schema.BuildFields;
import dev.replicheck.testkit.internal.schema.WatchedField;
import dev.replicheck.testkit.internal.watch.HoldingRules.Holding;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * I9 for one client's connection, from the bytes that its gateway writes: nothing about an entity that the client does
 * not hold or may not, no field that it may not see, and the entities in its view. What the client says that it holds
 * entitles it to a despawn, and to nothing else.
 *
 * <p>A gateway lags behind the authorities, so views are judged at the versions that it has.
 */
final class NeedToKnow {
    private static final String NOT_HELD = "which it does not hold";

    /** An entity that the client holds. */
    static final class Held {
        /** The last that was sent of it, or {@link EntityWatch#NO_VERSION} if the client came with it. */
        Version version = EntityWatch.NO_VERSION;

        /** Whether it has had the changes that were waiting when its scope shut the player out. */
        private boolean isFlushed;

        /** Whether it has come into view in this event, and has had no RPCs with it. */
        private boolean hasJustEntered;
    }

    /** What a snapshot or a delta gives away, whoever gets it. A gateway sends one to many clients, and it is read once. */
    static final class SentState {
        final Envelope envelope;
        final EntityId id;
        final Version version;
        final @Nullable EntityWatch entity;
        final boolean hasRpcs;

        /** Its fields that are not for everyone. */
        final List<WatchedField> secrets = new ArrayList<>();

        /** One of its maps, which a client of the old protocol must not get. */
        @Nullable
        WatchedField map;

        boolean namesPlayers;

        SentState(ClusterWatch cluster, Envelope envelope, List<FieldData> fields, List<RpcEvent> rpcs) {
            this.envelope = envelope;
            version = EntityWatch.versionOf(envelope.version());
            entity = cluster.entity(envelope.id());
            id = entity == null ? envelope.id() : entity.id;
            hasRpcs = !rpcs.isEmpty();
            for (int i = 0; hasRpcs && i < rpcs.size(); i++) {
                namesPlayers |= !rpcs.get(i).viewers().players().isEmpty();
            }
            BuildFields sender = entity == null ? null : entity.leaderIn(version.epoch());
            for (int i = 0, count = fields.size(); i < count; i++) {
                FieldData data = fields.get(i);
                namesPlayers |= !data.viewers().players().isEmpty();
                WatchedField field =
                        sender == null || data.kind() == FieldKind.HIDDEN ? null : sender.withId(data.id());
                if (field != null && field.audience != Audience.EVERYONE) {
                    secrets.add(field);
                }
                if (field != null && field.keys != null) {
                    map = field;
                }
            }
        }
    }

    final String player;
    final int protocol;
    final Map<EntityId, Held> held = new LinkedHashMap<>();
    private final ClusterWatch cluster;
    private final NodeWatch gateway;
    private final HostStream stream;
    private final Starvation starvation;
    private final Pieces pieces = new Pieces();

    /** The lines of those that the gateway has given up in this event. */
    private final Map<EntityId, Long> givenUp = new HashMap<>(0);

    private final Deque<EntityWatch> toReview = new ArrayDeque<>(0);
    private final Runnable reviewUnlessAwaited = this::reviewUnlessAwaited;
    private int reviewsDue;

    /** Whether the gateway has said that it sent all that was due. Before that it may not know what the player owns. */
    boolean isSynced;

    /** Whether the connection has ever been full, so that what is sent may have had to wait. */
    boolean hasLagged;

    NeedToKnow(ClusterWatch cluster, NodeWatch gateway, HostStream stream, ClientHello hello) {
        this.cluster = cluster;
        this.gateway = gateway;
        this.stream = stream;
        player = hello.player();
        protocol = hello.protocol();
        for (EntityId id : hello.held()) {
            held.put(id, new Held());
        }
        starvation = new Starvation(cluster, gateway, this);
    }

    void sent(Message message, int bytes) {
        if (message instanceof Delta delta) {
            sentChanges(delta, bytes, false);
        } else if (message instanceof Snapshot snapshot) {
            requireInView(snapshot.envelope().id());
            sentWhole(snapshot, false);
            starvation.wholeBytes += bytes;
        } else if (message instanceof Piece piece) {
            sentPiece(piece);
            starvation.wholeBytes += bytes;
        } else if (message instanceof Despawn despawn) {
            sentDespawn(despawn);
        } else if (message instanceof Sample sample) {
            requireFollowed(sample.id(), message);
        } else if (message instanceof Notice notice) {
            requireFollowed(notice.id(), message);
            if (!notice.viewers().players().isEmpty()) {
                reportNames(notice.id());
            }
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
            boolean isHeld = held.containsKey(entity.id);
            boolean isWrong = holdingOf(entity) == (isHeld ? Holding.MUST_NOT : Holding.MUST)
                    && stream.isOpen()
                    && gateway.cachedVersion(entity) != null;
            if (isWrong && isHeld) {
                report(entity.id, "lets " + player + " keep " + entity.name() + ", " + whyNot(entity));
            } else if (isWrong && !hasLagged && stream.isWritable()) {
                report(entity.id, "has not sent " + player + " " + entity.name() + ", which is in view");
            }
        }
    }

    /** A delta is judged by its own version, and one in pieces was judged by its scopes when it began. */
    private void sentChanges(Delta delta, int bytes, boolean inPieces) {
        SentState state = read(delta.envelope(), delta.fields(), delta.events());
        EntityId id = state.id;
        EntityWatch entity = state.entity;
        Held copy = held.get(id);
        if (copy == null) {
            reportMessage(id, delta, NOT_HELD);
        } else {
            if (entity != null && entity.hasAudience && !inPieces && isShutOutByScope(entity)) {
                if (!hasLagged || copy.isFlushed) {
                    reportMessage(entity.id, delta, whyNot(entity));
                }
                copy.isFlushed |= hasLagged;
            }
            copy.version = state.version;
            copy.hasJustEntered &= !state.hasRpcs;
        }
        requireVisible(state, hasLagged);
        if (hasLagged) {
            starvation.changesSent(id, bytes);
        }
        if (isSynced && cluster.holding.narrowsViews()) {
            reviewsDue++;
            cluster.checks.afterThisEvent(reviewUnlessAwaited);
        }
    }

    private void reviewUnlessAwaited() {
        if (gateway.gateway != null && !gateway.gateway.awaitsReview()) {
            reviewView();
        }
    }

    private void sentPiece(Piece piece) {
        EntityWatch entity = cluster.entity(piece.id());
        if (piece.offset() == 0 && piece.whole()) {
            requireInView(piece.id());
        } else if (piece.offset() == 0) {
            requireFollowed(piece.id(), piece);
        } else if (piece.whole() && entity != null && isShutOut(entity)) {
            report(entity.id, "went on sending " + player + " " + entity.name() + ", " + whyNot(entity));
        }
        hasLagged = true;
        byte[] frame = pieces.add(piece);
        Message joined = frame == null ? null : Pieces.read(frame);
        if (joined instanceof Snapshot snapshot) {
            sentWhole(snapshot, true);
        } else if (joined instanceof Delta delta) {
            sentChanges(delta, 0, true);
        }
    }

    private void requireInView(EntityId id) {
        EntityWatch entity = cluster.entity(id);
        if (entity == null || !cluster.holding.narrowsViews()) {
            return;
        }
        Held copy = held.get(id);
        Version before = copy == null ? null : copy.version;
        Holding holding = holdingOf(entity);
        // One that was gained while the line was full may have moved off since, and an earlier connection's may be
        // kept.
        boolean mayKeep = hasLagged || (before != null && entity.sentTo.contains(player));
        // The step by which an entity goes out of range is a whole state if another build has taken it over.
        Version cached = gateway.cachedVersion(entity);
        boolean isLastStep = before != null
                && !EntityWatch.NO_VERSION.equals(before)
                && cached != null
                && before.epoch() < cached.epoch()
                && !isShutOut(entity);
        if ((holding == Holding.MUST_NOT && !isLastStep) || (holding == Holding.MAY_KEEP && !mayKeep)) {
            String claimed = EntityWatch.NO_VERSION.equals(before) ? ", on the client's word that it held it" : "";
            report(id, "sent " + player + " " + entity.name() + ", " + whyNot(entity) + claimed);
        }
        if (cluster.holding.isLimited()) {
            entity.sentTo.add(player);
        }
    }

    private void sentWhole(Snapshot snapshot, boolean inPieces) {
        SentState state = read(snapshot.envelope(), snapshot.fields(), snapshot.events());
        Held before = held.get(state.id);
        Held copy = before == null ? new Held() : before;
        held.put(state.id, copy);
        copy.version = state.version;
        copy.isFlushed = false;
        EntityWatch entity = state.entity;
        if (entity == null) {
            return;
        }
        if (!givenUp.isEmpty() && givenUp.remove(entity.id, state.version.line())) {
            report(entity.id, "took " + entity.name() + " from " + player + " only to send it again");
        }
        requireVisible(state, inPieces);
        entity.callsOut.passedOver(player, state.version);
        if (before == null && isSynced && !hasLagged && cluster.holding.narrowsViews()) {
            expectRpcsOfEntry(entity, copy);
        }
    }

    /** I8: an entity that comes into view by a step of its own, and not in a review, brings that step's RPCs. */
    private void expectRpcsOfEntry(EntityWatch entity, Held copy) {
        long reviews = gateway.reviews;
        Version version = copy.version;
        copy.hasJustEntered = true;
        cluster.checks.afterThisEvent(() -> {
            if (copy.hasJustEntered && gateway.reviews == reviews) {
                entity.callsOut.keptFrom(player, version::equals, "came into");
            }
        });
    }

    private void sentDespawn(Despawn despawn) {
        Held copy = held.remove(despawn.id());
        EntityWatch entity = cluster.entity(despawn.id());
        if (copy == null) {
            reportMessage(despawn.id(), despawn, NOT_HELD);
        }
        if (entity == null || copy == null) {
            return;
        }
        Version last = copy.version;
        Version cached = gateway.cachedVersion(entity);
        if (cached == null) {
            givenUp.put(entity.id, last.line());
            cluster.checks.afterThisEvent(givenUp::clear);
        } else if (isSynced && holdingOf(entity) == Holding.MUST) {
            report(entity.id, "took " + entity.name() + " from " + player + ", though it is in view");
        } else if (!hasLagged && !last.equals(EntityWatch.NO_VERSION) && !mayHaveLeftByScope(entity, last, despawn)) {
            // I8. Of an entity that shut the player out, a new epoch's first state can overtake the last RPCs.
            entity.callsOut.keptFrom(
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
        return despawn.floor().epoch() == 0 && (then == null || then.audience().scope() != null);
    }

    /** Reads a message, unless it is the very one that the last client was sent. */
    @SuppressWarnings("ReferenceEquality")
    private SentState read(Envelope envelope, List<FieldData> fields, List<RpcEvent> rpcs) {
        if (gateway.lastState == null || gateway.lastState.envelope != envelope) {
            gateway.lastState = new SentState(cluster, envelope, fields, rpcs);
        }
        return gateway.lastState;
    }

    private Holding holdingOf(EntityWatch entity) {
        return cluster.holding.ofPlayer(player, entity, gateway);
    }

    private boolean isShutOutByScope(EntityWatch entity) {
        return HoldingRules.byScopes(player, entity, gateway) == Holding.MUST_NOT;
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

    private void requireFollowed(EntityId id, Message message) {
        EntityWatch entity = cluster.entity(id);
        if (!held.containsKey(id)) {
            reportMessage(id, message, NOT_HELD);
        } else if (entity != null && entity.hasAudience && isShutOut(entity)) {
            reportMessage(entity.id, message, whyNot(entity));
        }
    }

    private void requireVisible(SentState state, boolean mayHaveWaited) {
        EntityWatch entity = state.entity;
        if (entity == null) {
            return;
        }
        Version version = state.version;
        if (!mayHaveWaited && cluster.holding.isLimited() && !version.equals(gateway.cachedVersion(entity))) {
            report(entity.id, "sent " + player + " another version of " + entity.name() + " than it says it has");
        }
        if (entity.hasAudience && entity.shutsOut(player, version)) {
            report(entity.id, "sent " + player + " " + entity.name() + " " + version + ", whose audience it is not in");
        }
        if (entity.hasAudience && !state.envelope.reach().equals(Reach.OPEN)) {
            report(entity.id, "told " + player + " who may hold " + entity.name());
        }
        if (state.namesPlayers) {
            reportNames(entity.id);
        }
        if (state.map != null && protocol < Wire.PROTOCOL) {
            reportField(entity, state.map, version, "a map, though it speaks protocol " + protocol);
        }
        EntityWatch.Placing then = state.secrets.isEmpty() ? null : entity.placingAt(version);
        for (int i = 0; then != null && i < state.secrets.size(); i++) {
            if (!then.fields().shows(player, state.secrets.get(i))) {
                reportField(entity, state.secrets.get(i), version, "whose audience it is not in");
            }
        }
    }

    private void reportField(EntityWatch entity, WatchedField field, Version version, String why) {
        report(entity.id, "sent " + player + " " + field.name + " of " + entity.name() + " " + version + ", " + why);
    }

    private void reportNames(EntityId id) {
        report(id, "told " + player + " who else is sent a part of " + cluster.nameOf(id));
    }

    private void reportMessage(EntityId id, Message message, String why) {
        String kind = message.getClass().getSimpleName();
        report(id, "sent " + player + " a " + kind + " for " + cluster.nameOf(id) + ", " + why);
    }

    private void report(EntityId id, String what) {
        EntityWatch entity = cluster.entity(id);
        if (entity == null) {
            cluster.checks.report(NEED_TO_KNOW, gateway.name + " " + what);
        } else {
            entity.blame(NEED_TO_KNOW, gateway.name, what);
        }
    }
}

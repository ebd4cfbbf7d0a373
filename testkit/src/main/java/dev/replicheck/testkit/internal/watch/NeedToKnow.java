package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.check.Invariant.NEED_TO_KNOW;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.CallMessage.Notice;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.LinkMessage.ClientHello;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Despawn;
import dev.replicheck.runtime.internal.wire.StateMessage.Sample;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.StateMessage.Synced;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.testkit.check.Version;
import io.netty.channel.Channel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * I9 for one client's connection, from the bytes that its gateway writes: nothing about an entity that the client does
 * not hold, no field that it may not see, and the entities in its range.
 *
 * <p>A gateway lags behind the authorities, so ranges are judged at the versions that it has.
 */
final class NeedToKnow {
    final String player;
    private final ClusterWatch cluster;
    private final NodeWatch gateway;
    private final Channel channel;

    private final int protocol;

    /** Each entity with the line of its last whole state, or 0 if the client came with it. */
    private final Map<EntityId, Integer> held = new HashMap<>();

    /** The same for those that the gateway has given up in this event. */
    private final Map<EntityId, Integer> givenUp = new HashMap<>(0);

    private final Deque<EntityWatch> toReview = new ArrayDeque<>(0);

    /** Whether the gateway has said that it sent all that was due. Before that it may not know what the player owns. */
    boolean isSynced;

    private boolean hasLagged;

    NeedToKnow(ClusterWatch cluster, NodeWatch gateway, Channel channel, ClientHello hello) {
        this.cluster = cluster;
        this.gateway = gateway;
        this.channel = channel;
        player = hello.player();
        protocol = hello.protocol();
        hello.held().forEach(id -> held.put(id, 0));
    }

    void sent(Message message) {
        hasLagged |= !channel.isWritable();
        if (message instanceof Delta delta) {
            requireHeld(delta.envelope().id(), message);
            requireVisible(delta.envelope(), delta.fields());
            reviewRange();
        } else if (message instanceof Snapshot snapshot) {
            EntityWatch entity = cluster.entity(snapshot.envelope().id());
            int line = snapshot.envelope().version().line();
            boolean isNew = held.put(snapshot.envelope().id(), line) == null;
            if (entity != null && givenUp.remove(entity.id, line)) {
                report(entity.id, "took " + entity.name() + " from " + player + " only to send it again");
            }
            requireVisible(snapshot.envelope(), snapshot.fields());
            if (entity != null) {
                entity.events.passedOver(
                        player, EntityWatch.versionOf(snapshot.envelope().version()));
            }
            if (entity != null && isNew && holdingOf(entity) == Ranges.Holding.MUST_NOT) {
                report(entity.id, "sent " + player + " " + entity.name() + ", which is out of range");
            }
        } else if (message instanceof Despawn despawn) {
            requireHeld(despawn.id(), message);
            Integer line = held.remove(despawn.id());
            EntityWatch entity = cluster.entity(despawn.id());
            if (entity != null && line != null && gateway.cachedVersion(entity) == null) {
                givenUp.put(entity.id, line);
                cluster.ledger.afterThisEvent(givenUp::clear);
            }
            if (entity != null
                    && isSynced
                    && gateway.cachedVersion(entity) != null
                    && holdingOf(entity) == Ranges.Holding.MUST) {
                report(entity.id, "took " + entity.name() + " from " + player + ", though it is in range");
            }
        } else if (message instanceof Sample sample) {
            requireHeld(sample.id(), message);
        } else if (message instanceof Notice notice) {
            requireHeld(notice.id(), message);
        } else if (message instanceof Synced) {
            isSynced = true;
        }
    }

    /** Each change that is sent pays for a look at one entity, held or not, once the gateway has done its part. */
    private void reviewRange() {
        if (!cluster.ranges.isLimited() || !isSynced || cluster.entities().isEmpty()) {
            return;
        }
        if (toReview.isEmpty()) {
            toReview.addAll(cluster.entities());
        }
        EntityWatch entity = toReview.remove();
        cluster.ledger.afterThisEvent(() -> {
            Ranges.Holding holding = channel.isActive() ? holdingOf(entity) : Ranges.Holding.MAY;
            if (holding == Ranges.Holding.MUST_NOT && held.containsKey(entity.id)) {
                report(entity.id, "lets " + player + " keep " + entity.name() + ", which is out of range");
            } else if (holding == Ranges.Holding.MUST
                    && !held.containsKey(entity.id)
                    && !hasLagged
                    && channel.isWritable()) {
                report(entity.id, "has not sent " + player + " " + entity.name() + ", which is in range");
            }
        });
    }

    private Ranges.Holding holdingOf(EntityWatch entity) {
        return cluster.ranges.ofPlayer(player, entity, gateway::cachedVersion);
    }

    private void requireHeld(EntityId id, Message message) {
        if (!held.containsKey(id)) {
            report(
                    id,
                    "sent " + player + " a " + message.getClass().getSimpleName() + " for " + nameOf(id)
                            + ", which it does not hold");
        }
    }

    private void requireVisible(Envelope envelope, List<FieldData> fields) {
        EntityWatch entity = cluster.entity(envelope.id());
        if (entity != null
                && cluster.ranges.isLimited()
                && !EntityWatch.versionOf(envelope.version()).equals(gateway.cachedVersion(entity))) {
            report(entity.id, "sent " + player + " another version of " + entity.name() + " than it says it has");
        }
        for (int i = 0; entity != null && i < fields.size(); i++) {
            WatchedField field =
                    entity.field(fields.get(i).id(), envelope.version().epoch());
            if (field == null || (field.audience == Audience.EVERYONE && protocol == Wire.PROTOCOL)) {
                continue;
            }
            Version version = EntityWatch.versionOf(envelope.version());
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

package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.check.Invariant.CONVERGENCE;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.schema.WatchedField;
import dev.replicheck.testkit.internal.watch.NeedToKnow.Held;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * I2 on a line that cannot carry all that changes: no entity waits while others have turn after turn. It needs no clock,
 * so it holds however thin the line is and whatever faults there are.
 *
 * <p>One entity is watched at a time, from when the gateway has a change of it that the client lacks. Until that is sent,
 * each other entity may have one turn. Further turns are counted, and may add up to 64 KiB, plus as much as the whole
 * states on this connection have taken, with which changes share the line.
 */
final class Starvation {
    private static final int ALLOWED_BYTES = 64 << 10;

    private final ClusterWatch cluster;
    private final NodeWatch gateway;
    private final NeedToKnow client;
    private final Deque<EntityId> toWatch = new ArrayDeque<>(0);
    private final Set<EntityId> served = new HashSet<>(0);
    private @Nullable EntityWatch waiting;
    private Version due = EntityWatch.NO_VERSION;
    private long repeatBytes;
    long wholeBytes;

    Starvation(ClusterWatch cluster, NodeWatch gateway, NeedToKnow client) {
        this.cluster = cluster;
        this.gateway = gateway;
        this.client = client;
    }

    void changesSent(EntityId id, int bytes) {
        EntityWatch entity = waiting;
        Held held = entity == null ? null : client.held.get(entity.id);
        if (entity == null || held == null || !held.version.isBefore(due) || id.equals(entity.id)) {
            watchNext();
            return;
        }
        Version cached = gateway.cachedVersion(entity);
        if (cached == null || cached.isBefore(due) || served.add(id)) {
            return;
        }
        repeatBytes += bytes;
        if (repeatBytes > ALLOWED_BYTES + wholeBytes) {
            entity.blame(
                    CONVERGENCE,
                    gateway.name,
                    "starves " + client.player + " of " + entity.name() + ": it has " + cached + " and last sent "
                            + held.version + ", while other entities have had turn after turn");
        }
    }

    private void watchNext() {
        if (toWatch.isEmpty()) {
            toWatch.addAll(client.held.keySet());
        }
        EntityWatch entity = toWatch.isEmpty() ? null : cluster.entity(toWatch.remove());
        Held held = entity == null ? null : client.held.get(entity.id);
        Version changed = entity == null || (held != null && held.version.equals(EntityWatch.NO_VERSION))
                ? null
                : entity.checked.lastChangeOf(it -> isAlwaysSent((WatchedField) it));
        waiting = changed == null ? null : entity;
        due = changed == null ? due : changed;
        served.clear();
        repeatBytes = 0;
    }

    private boolean isAlwaysSent(WatchedField field) {
        return field.audience == Audience.EVERYONE
                && field.values != null
                && !field.loose
                && (client.protocol == Wire.PROTOCOL || field.keys == null);
    }
}

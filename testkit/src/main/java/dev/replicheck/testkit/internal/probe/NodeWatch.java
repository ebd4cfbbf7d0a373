package dev.replicheck.testkit.internal.probe;

import static dev.replicheck.testkit.internal.probe.EntityWatch.versionOf;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.probe.Probe;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.internal.invariant.NeedToKnow;
import dev.replicheck.testkit.internal.invariant.NoEscapedExceptions;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Hears one boot of one node. */
final class NodeWatch implements Probe {
    private record Restore(EntityId id, @Nullable EntityVersion from) {}

    private final ClusterWatch cluster;
    private final String name;
    private final @Nullable String player;
    private final int protocol;
    private final Map<EntityId, CopyWatch> copies = new LinkedHashMap<>();
    private final Map<Long, NeedToKnow> connections = new HashMap<>();
    private final Set<Caller> callers = new HashSet<>();
    private @Nullable Restore restore;
    private int incarnation;
    boolean mayBeRefused;
    boolean draining;

    NodeWatch(ClusterWatch cluster, String name, @Nullable String player, int protocol) {
        this.cluster = cluster;
        this.name = name;
        this.player = player;
        this.protocol = protocol;
    }

    String name() {
        return name;
    }

    /** The player, if this is a client. */
    @Nullable
    String player() {
        return player;
    }

    boolean getsMaps() {
        return protocol >= Wire.PROTOCOL;
    }

    boolean isWorker() {
        return incarnation != 0;
    }

    boolean isRevoked() {
        return cluster.leases().isRevoked(incarnation);
    }

    Collection<CopyWatch> copies() {
        return copies.values();
    }

    @Nullable
    CopyWatch copyOf(EntityId id) {
        return copies.get(id);
    }

    Set<Caller> callers() {
        return callers;
    }

    void calledAs(Caller caller) {
        callers.add(caller);
    }

    void removed(CopyWatch copy) {
        copies.remove(copy.entity.id, copy);
    }

    void finishRestore(EntityWatch entity, dev.replicheck.testkit.check.Version opening) {
        if (restore != null && restore.id().equals(entity.id)) {
            EntityVersion from = restore.from();
            entity.records.restored(name, opening, from == null ? null : versionOf(from));
            restore = null;
        }
    }

    @Override
    public CopyProbe copyCreated(CopyView view) {
        CopyWatch copy = new CopyWatch(cluster, this, cluster.entities().watch(view), view);
        copies.put(copy.entity.id, copy);
        cluster.copyCreated(name, view);
        return copy;
    }

    @Override
    public void granting(EntityId id, String worker) {
        EntityWatch entity = cluster.entities().find(id);
        if (entity != null) {
            entity.subject.granting(worker);
        }
    }

    @Override
    public void granted(EntityId id, int line, int epoch, int to) {
        EntityWatch entity = cluster.entities().find(id);
        if (entity != null) {
            String worker = cluster.leases().holderOf(to);
            if (cluster.isRecording()) {
                String text = "granted epoch " + epoch + " of " + entity.subject.name();
                cluster.note(name, "grant", entity, worker.isEmpty() ? text : text + " to " + worker, null);
            }
            entity.subject.granted(worker, epoch);
        }
    }

    @Override
    public void revoked(String worker, int revoked, boolean voluntary) {
        cluster.note(name, "lease", null, (voluntary ? "ended" : "revoked") + " the lease of " + worker, null);
        cluster.leases().revoked(revoked);
        cluster.disturbed();
        // After a clean stop too: its entities can be restored before the worker hears that it has left.
        cluster.ledger().failed(worker);
    }

    @Override
    public void admitted(int admittedAs) {
        incarnation = admittedAs;
        cluster.leases().admitted(name, admittedAs);
    }

    @Override
    public void saving(EntityId id, EntityVersion version, boolean deletion) {
        EntityWatch entity = cluster.entities().find(id);
        CopyWatch copy = copies.get(id);
        if (entity != null) {
            entity.records.saving(versionOf(version));
        }
        if (copy != null && !deletion) {
            copy.copy.saving(versionOf(version));
        }
    }

    @Override
    public void saved(EntityId id, EntityVersion version, boolean deletion) {
        EntityWatch entity = cluster.entities().find(id);
        if (entity != null) {
            entity.records.saved(name, versionOf(version), deletion);
            if (!deletion) {
                entity.subject.saved(name, versionOf(version));
            }
        }
    }

    @Override
    public void restoring(EntityId id, @Nullable EntityVersion saved) {
        restore = new Restore(id, saved);
    }

    @Override
    public void clientAdmitted(String client, long generation, int clientProtocol, List<EntityId> held) {
        if (!held.isEmpty()) {
            cluster.disturbed();
        }
        if (cluster.ledger().isEnabled(Invariant.NEED_TO_KNOW)) {
            connections.put(
                    generation,
                    new NeedToKnow(cluster.ledger(), cluster.entities(), name, client, clientProtocol, held));
        }
    }

    @Override
    public void sentToClient(String client, long generation, Message message) {
        NeedToKnow connection = connections.get(generation);
        if (connection != null) {
            connection.sent(message);
        }
    }

    @Override
    public void clientGone(String client, long generation) {
        connections.remove(generation);
    }

    @Override
    public void moment(String kind, String subject) {
        // A coordinator can crash after the store has taken a revocation, and then never reports it as stored.
        if (kind.equals(Moments.LEASE_REVOKED)) {
            cluster.ledger().failed(subject);
        }
        if (kind.equals(Moments.RECONNECT) || kind.equals(Moments.RESYNC)) {
            cluster.disturbed();
        }
        cluster.ledger().world().moments().announce(kind, subject);
    }

    @Override
    public void failed(String where, Throwable thrown) {
        // Until it is admitted, a worker runs no game code.
        if (!mayBeRefused || incarnation != 0) {
            NoEscapedExceptions.escaped(cluster.ledger().run(), name, where, thrown);
        }
    }

    @Override
    public void rejected(String peer, String reason) {
        cluster.disturbed();
        cluster.note(name, "warning", null, "closed the connection of " + peer + ": " + reason, null);
    }
}

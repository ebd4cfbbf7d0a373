package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.node.StoreRequest;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.record.EntityRecord;
import dev.replicheck.runtime.internal.record.Records;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Restore;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.store.StoredRecord;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings back the entities that the coordinator grants to this worker after another lost them, or that a level places. */
final class Restorer {
    private static final Logger LOG = LoggerFactory.getLogger(Restorer.class);
    private static final int MAX_PER_TICK = 64;

    private final Worker worker;
    private final Map<EntityId, Restore> granted = new LinkedHashMap<>();
    private final Set<EntityId> failed = new HashSet<>();
    private final ArrayDeque<Restore> toRead = new ArrayDeque<>();

    Restorer(Worker worker) {
        this.worker = worker;
    }

    void onGranted(Restore grant) {
        EntityVersion held = worker.node.versionOf(grant.id());
        boolean done = (held != null && held.epoch() >= grant.epoch())
                || worker.registrar.isRetiring(grant.id(), grant.epoch());
        if (!done && !grant.equals(granted.put(grant.id(), grant))) {
            failed.remove(grant.id());
            toRead.add(grant);
            worker.node.ticker().request();
        }
    }

    void startDue() {
        for (int i = 0; i < MAX_PER_TICK && !toRead.isEmpty(); i++) {
            Restore grant = toRead.remove();
            new StoreRequest<StoredRecord>(
                            worker.loop(),
                            "read the record of " + grant.id(),
                            store -> store.restore(grant.id(), grant.line(), grant.epoch()),
                            stored -> worker.node.whenRunning(() -> onRead(grant, stored)))
                    .attempt();
        }
        if (!toRead.isEmpty()) {
            worker.node.ticker().request();
        }
    }

    void clear() {
        granted.clear();
        failed.clear();
        toRead.clear();
    }

    boolean isGranted(EntityId id) {
        return granted.containsKey(id);
    }

    /** Whether waiting would restore nothing more. */
    boolean isIdle() {
        return failed.size() == granted.size();
    }

    @Nullable
    String pendingWork() {
        return granted.isEmpty()
                ? null
                : "the restore of the entity " + granted.keySet().iterator().next();
    }

    private void onRead(Restore grant, StoredRecord stored) {
        if (!grant.equals(granted.get(grant.id()))) {
            return;
        }
        // A record that this build cannot bring to life stays granted and untouched, for a corrected one.
        worker.node.guard("the restore of the entity " + grant.id(), () -> {
            if (stored.version().epoch() <= grant.epoch()) {
                restore(grant, stored.data());
            }
            granted.remove(grant.id());
        });
        if (granted.containsKey(grant.id())) {
            failed.add(grant.id());
        }
    }

    private void restore(Restore grant, byte @Nullable [] data) {
        EntityId id = grant.id();
        WorkerApi node = worker.node;
        EntityRecord record = data == null || data.length == 0 ? null : EntityRecord.decode(data);
        if (id.isStatic() && !node.game().places(id)) {
            // Its row and its record stay as they are, in case a later export places it again.
            LOG.warn(
                    "Did not restore {}, which no level places any more",
                    record == null ? id : record.blueprint().name());
            return;
        }
        Entity entity = record != null
                ? node.blueprints().build(id, Records.components(record, node.game(), true))
                : data == null ? node.blueprints().fromLevel(id) : null;
        if (entity == null) {
            worker.registrar.unregister(id, grant.epoch());
            return;
        }
        node.prepareToBind(entity);
        if (record != null && !record.owner().isEmpty()) {
            entity.get(NetBindingComponent.class).setOwner(record.owner());
        }
        Replica replica = node.factory().primary(entity);
        byte[] undeclared = record == null ? Bytes.NONE : Records.load(record, replica, node.game());
        // The new line gets new objects, so that no plain field carries anything over from the old one.
        worker.handovers.yieldTo(id, worker.membership.incarnation());
        Replica ghost = node.replica(id);
        if (ghost != null) {
            ghost.destroy();
        }
        worker.loop().probe().restoring(id, record == null ? null : record.savedAt());
        worker.primaries.begin(replica, grant.line(), grant.epoch(), undeclared);
        worker.moment(Moments.RESTORE, entity.name());
        entity.activate(node.context());
        worker.calls.release(id);
    }
}

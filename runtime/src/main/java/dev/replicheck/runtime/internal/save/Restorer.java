package dev.replicheck.runtime.internal.save;

import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.authority.Registrar;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.copies.Copies;
import dev.replicheck.runtime.internal.copies.GameNode;
import dev.replicheck.runtime.internal.lease.Lease;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.StoreRequest;
import dev.replicheck.runtime.internal.record.EntityRecord;
import dev.replicheck.runtime.internal.record.Lineage;
import dev.replicheck.runtime.internal.record.Records;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Restore;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.store.StoredRecord;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings back the entities that the coordinator grants to this worker after another lost them, or that a level places
 * or a worker has asked to load.
 * Reading a record raises its epoch in the same step, so that a late save of the old authority's is refused.
 */
public final class Restorer {
    private static final Logger LOG = LoggerFactory.getLogger(Restorer.class);
    private static final int MAX_PER_TICK = 64;

    /** Makes a restored entity the worker's own. */
    public interface Spawns {
        /** Puts a loaded replica in the place of any copy, as the primary of the grant, and activates it. */
        void spawnRestored(Replica replica, Restore grant, byte[] undeclared);

        /** Returns a new, inactive entity for a key that has no record, or null if none is wanted. */
        default @Nullable Entity create(EntityId id) {
            return null;
        }

        /** Hears that an entity will not come to life here, and whom its record names as the owner, if anyone. */
        default void onNotRestored(EntityId id, String owner) {}
    }

    private enum State {
        /** It waits for a tick with room for it. */
        QUEUED,
        READING,
        /** This build cannot bring the record to life. It stays granted and untouched, for a corrected one. */
        FAILED
    }

    private static final class Job {
        final Restore grant;
        State state = State.QUEUED;
        String owner = "";

        Job(Restore grant) {
            this.grant = grant;
        }
    }

    private final NodeLoop loop;

    private final Lease lease;
    private final Registrar registrar;
    private final GameNode node;
    private final Spawns spawns;
    private final Map<EntityId, Job> jobs = new LinkedHashMap<>();
    private final ArrayDeque<Job> queue = new ArrayDeque<>();

    public Restorer(NodeLoop loop, Lease lease, Registrar registrar, GameNode node, Spawns spawns) {
        this.loop = loop;
        this.lease = lease;
        this.registrar = registrar;
        this.node = node;
        this.spawns = spawns;
    }

    /** Returns an inactive, read-only entity that shows what a node would restore from a record. */
    public static Entity viewOf(EntityId id, EntityRecord record, GameNode node) {
        return node.factory().viewOf(load(id, record, node)).entity();
    }

    public void onGranted(Restore grant) {
        EntityVersion held = node.replicas().versionOf(grant.id());
        Job known = jobs.get(grant.id());
        boolean repeated = (held != null && held.epoch() >= grant.epoch())
                || registrar.isRetiring(grant.id(), grant.epoch())
                || (known != null && known.grant.epoch() == grant.epoch());
        if (!repeated) {
            Job job = new Job(grant);
            jobs.put(grant.id(), job);
            queue.add(job);
            node.ticker().request();
        } else if (known != null && known.state == State.FAILED) {
            spawns.onNotRestored(grant.id(), known.owner);
        }
    }

    public void startDue() {
        for (int i = 0; i < MAX_PER_TICK && !queue.isEmpty(); i++) {
            Job job = queue.remove();
            Restore grant = job.grant;
            job.state = State.READING;
            new StoreRequest<StoredRecord>(
                            loop,
                            "read the record of " + grant.id(),
                            store -> store.restore(grant.id(), grant.line(), grant.epoch()),
                            stored -> lease.whenValid(() -> onRead(job, stored)))
                    .attempt();
        }
        if (!queue.isEmpty()) {
            node.ticker().request();
        }
    }

    public void clear() {
        jobs.clear();
        queue.clear();
    }

    public boolean isRestoring(EntityId id) {
        return jobs.containsKey(id);
    }

    /** Returns whether waiting would restore nothing more. */
    public boolean isIdle() {
        return jobs.isEmpty() || jobs.values().stream().allMatch(job -> job.state == State.FAILED);
    }

    public @Nullable String pendingWork() {
        return jobs.isEmpty()
                ? null
                : "the restore of the entity " + jobs.keySet().iterator().next();
    }

    private void onRead(Job job, StoredRecord stored) {
        EntityId id = job.grant.id();
        if (jobs.get(id) != job) {
            return;
        }
        loop.check(job.state == State.READING && lease.isValid(), "a grant is restored once, under a lease", id);
        try {
            // Otherwise it has been granted to another worker since.
            if (stored.version().epoch() <= job.grant.epoch()) {
                restore(job, stored.data());
            }
            jobs.remove(id);
        } catch (Throwable e) {
            job.state = State.FAILED;
            if (id.isKeyed() && stored.data() == null) {
                // There is no record to keep for a corrected build, so the key is free again.
                jobs.remove(id);
                registrar.unregister(id, job.grant.epoch());
            }
            spawns.onNotRestored(id, job.owner);
            loop.failed("the restore of the entity " + id, e);
        }
    }

    private void restore(Job job, byte @Nullable [] data) {
        Restore grant = job.grant;
        EntityId id = grant.id();
        EntityRecord record = data == null || data.length == 0 ? null : EntityRecord.decode(data);
        job.owner = record == null ? "" : record.owner();
        if (id.isStatic() && !node.game().places(id)) {
            // Its row and its record stay as they are, in case a later export places it again.
            LOG.warn(
                    "Did not restore {}, which no level places any more",
                    record == null ? id : record.blueprint().name());
            spawns.onNotRestored(id, "");
            return;
        }
        if (record != null) {
            spawns.spawnRestored(load(id, record, node), grant, Records.undeclared(Lineage.continued(record)));
            return;
        }
        Entity entity = data != null
                ? null
                : id.isKeyed() ? spawns.create(id) : node.blueprints().fromLevel(id);
        if (entity != null) {
            spawns.spawnRestored(replicaOf(entity, job.owner, node), grant, Bytes.NONE);
        } else {
            registrar.unregister(id, grant.epoch());
        }
    }

    private static Replica load(EntityId id, EntityRecord record, GameNode node) {
        return Records.load(
                id, record, node.game(), node.blueprints(), entity -> replicaOf(entity, record.owner(), node));
    }

    private static Replica replicaOf(Entity entity, String savedOwner, GameNode node) {
        Copies.prepareToBind(entity);
        if (!savedOwner.isEmpty()) {
            entity.get(NetBindingComponent.class).setOwner(savedOwner);
        }
        return node.factory().primary(entity);
    }
}

package dev.replicheck.testkit.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Node;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.copies.GameNode;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.runtime.internal.record.EntityRecord;
import dev.replicheck.runtime.internal.record.Records;
import dev.replicheck.runtime.internal.save.Restorer;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.worker.Role;
import dev.replicheck.runtime.store.RecordVersion;
import dev.replicheck.testkit.internal.store.StoreContents;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows one entity from worker to worker, for a test that has asked about it. */
final class TrackedEntity {
    private static final int MOST_KEYS_SHOWN = 20;

    final EntityId id;
    final String name;

    /** Tells entities of one name apart, in plans and reports. */
    final String label;

    /** The test's code that waits for a writer, oldest first. */
    final Deque<AuthorityTasks.Task> tasks = new ArrayDeque<>(0);

    private final NodeHandles handles;
    private final StoreContents store;
    // Null for a key whose entity has not been seen on a worker.
    private @Nullable CopyView lastSeen;
    private @Nullable GameNode reader;
    private @Nullable WorkerHandle lastWriter;

    /** The copy of an authority that has crashed, until a later epoch is seen. */
    private @Nullable CopyView lost;

    // The last view of a record, with what it was made of.
    private @Nullable Entity savedView;
    private byte @Nullable [] viewedRecord;
    private @Nullable CopyView viewedCopy;

    TrackedEntity(
            NodeHandles handles, StoreContents store, EntityId id, String name, String label, @Nullable CopyView copy) {
        this.handles = handles;
        this.store = store;
        this.id = id;
        this.name = name;
        this.label = label;
        this.lastSeen = copy;
    }

    boolean exists() {
        return newestHolder() != null;
    }

    boolean isUnloaded() {
        return id.isKeyed() && !exists() && store.recordOf(id) != null;
    }

    @Nullable
    WorkerHandle writer() {
        WorkerHandle writer = writerIf(null);
        for (int i = 0; writer == null && i < handles.workers.size(); i++) {
            WorkerHandle worker = handles.workers.get(i);
            writer = worker == lastWriter ? null : writerIf(worker);
        }
        return writer;
    }

    /** This worker, or for null the last one that was seen to write the entity, if it can do so now. */
    @Nullable
    WorkerHandle writerIf(@Nullable WorkerHandle candidate) {
        WorkerHandle worker = candidate == null ? lastWriter : candidate;
        CopyView copy = worker == null ? null : worker.copy(id);
        if (copy == null || !copy.canWrite()) {
            return null;
        }
        lastWriter = worker;
        return worker;
    }

    String whyNoWriter() {
        WorkerHandle holder = newestHolder();
        if (holder == null) {
            return isUnloaded()
                    ? "it is unloaded"
                    : "no worker holds it: it was despawned, was lost in a crash, or has not been restored yet";
        }
        return switch (holder.roleOf(id)) {
            case FROZEN -> "it is frozen on " + holder + ", for a handover, an unload or a stop";
            case LAPSED -> "the lease of " + holder + " has lapsed";
            default -> "there are only ghosts: a handover is ending, or its worker has gone";
        };
    }

    Entity latest() {
        WorkerHandle holder = newestHolder();
        if (lost != null && seen().version().epoch() > lost.version().epoch()) {
            lost = null;
        }
        // A save that had left a lost worker can still arrive, so this looks each time.
        byte[] record = store.recordOf(id);
        if (record != null && lost != null) {
            return viewOf(record, lost);
        }
        // A ghost can outlast an unload, or an authority that has stopped, and lack the last writes.
        if (record != null
                && (holder == null
                        ? id.isKeyed()
                        : holder.roleOf(id) == Role.GHOST && isSavedAfter(seen().version()))) {
            return id.isKeyed() ? viewOf(record, null) : show(record, seen());
        }
        return holder == null
                ? seen().entity()
                : ((GameNode) holder.node()).factory().viewOf((Replica) seen()).entity();
    }

    /** Notes a worker whose components can show the record, even after it has gone. */
    void canBeReadBy(WorkerHandle worker) {
        if (id.isKeyed() && worker.process() != null) {
            reader = (GameNode) worker.node();
        }
    }

    /** The worker is about to lose its memory. */
    void losing(WorkerHandle worker) {
        Role role = worker.roleOf(id);
        // A frozen state may already be on its way to the next authority.
        if (newestHolder() == worker && seen().isPersistent() && (role == Role.AUTHORITY || role == Role.LAPSED)) {
            lost = seen();
        }
    }

    /** A node that has held the entity or could read its record, for making components. */
    Node node() {
        return lastSeen == null ? reader() : lastSeen.node();
    }

    /** The copy with the last accepted state. */
    CopyView newest() {
        newestHolder();
        return seen();
    }

    /** Finds the worker with the last accepted state, and remembers its copy for when no worker has one. */
    @Nullable
    WorkerHandle newestHolder() {
        // An `always` may ask after every event. No copy is ahead of the writer's, so the search is spared.
        if (lastWriter != null && writerIf(lastWriter) != null) {
            lastSeen = requireNonNull(lastWriter.copy(id));
            return lastWriter;
        }
        WorkerHandle newest = null;
        for (WorkerHandle worker : handles.workers) {
            CopyView copy = worker.copy(id);
            if (copy != null && (newest == null || isAhead(worker, copy))) {
                newest = worker;
                lastSeen = copy;
            }
        }
        lastWriter = newest;
        return newest;
    }

    private CopyView seen() {
        if (lastSeen == null) {
            List<String> loaded = handles.workers.stream()
                    .flatMap(worker -> worker.copies().stream())
                    .filter(copy -> copy.entity().id().isKeyed())
                    .map(copy -> copy.entity().name())
                    .distinct()
                    .limit(MOST_KEYS_SHOWN)
                    .toList();
            throw new IllegalStateException("No entity has the key " + name + ". Those that are loaded have " + loaded
                    + ". If it is on its way, call settle() first, or ask exists() and isUnloaded()");
        }
        return lastSeen;
    }

    private GameNode reader() {
        handles.workers.forEach(this::canBeReadBy);
        return requireNonNull(reader, "No worker is running, whose build could read the record");
    }

    /** Whether the record is of a later state or epoch than this. */
    private boolean isSavedAfter(EntityVersion version) {
        return new RecordVersion(version.line(), version.epoch(), version.sequence())
                .isBefore(requireNonNull(store.read(id)).version());
    }

    /** The record over a copy that no longer changes, or for null alone. */
    private Entity viewOf(byte[] record, @Nullable CopyView copy) {
        if (savedView == null || viewedRecord != record || viewedCopy != copy) {
            savedView = copy == null ? Restorer.viewOf(id, EntityRecord.decode(record), reader()) : show(record, copy);
            viewedRecord = record;
            viewedCopy = copy;
        }
        return savedView;
    }

    /** A new view of a copy, with its saved fields as the record has them. */
    private static Entity show(byte[] record, CopyView copy) {
        GameNode node = (GameNode) copy.node();
        Replica view = node.factory().newViewOf((Replica) copy);
        Records.show(EntityRecord.decode(record), view, node.game());
        return view.entity();
    }

    // At one version, only the authority can have writes that it has not published.
    private boolean isAhead(WorkerHandle worker, CopyView copy) {
        int order = copy.version().compareTo(seen().version());
        return order > 0 || (order == 0 && worker.roleOf(id) != Role.GHOST);
    }
}

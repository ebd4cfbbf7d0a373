package dev.replicheck.runtime.internal.coordinator;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.coordinator.ConnectedNodes.ConnectedNode;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.record.DirectoryRows.EntityRow;
import dev.replicheck.runtime.internal.wire.AssignmentMessage.Local;
import dev.replicheck.runtime.internal.wire.AssignmentMessage.Surveyed;
import dev.replicheck.runtime.internal.wire.DirectoryMessage;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Claim;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Locate;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Located;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Recorded;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Register;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Restore;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Ruling;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Shelve;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Unregister;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Vouch;
import dev.replicheck.runtime.store.RecordVersion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Who has authority over each entity. A row changes only from the epoch that the change names, so of all the claims on
 * one epoch the first wins, and a repeat changes nothing.
 */
final class Directory {
    private final NodeLoop loop;
    private final Journal journal;
    private final ConnectedNodes nodes;
    private final Leases leases;
    private final Map<EntityId, EntityRow> rows = new TreeMap<>();
    // The owners of saved entities that only some workers hold. Not stored: workers repeat them on each connection.
    private final Map<EntityId, String> locals = new HashMap<>();
    private final Surveys surveys = new Surveys();

    Directory(NodeLoop loop, Journal journal, ConnectedNodes nodes, Leases leases) {
        this.loop = loop;
        this.journal = journal;
        this.nodes = nodes;
        this.leases = leases;
    }

    void load(EntityRow row) {
        rows.put(row.id(), row);
        relist(row);
    }

    /** Returns the worker that made an id, if one did. */
    static int spawnerOf(EntityId id) {
        return id.isKeyed() ? DirectoryMessage.GONE : (int) (id.value() / EntityId.FIRST_DYNAMIC);
    }

    @Nullable
    EntityRow row(EntityId id) {
        return rows.get(id);
    }

    boolean hasLiveEntitiesOn(int worker) {
        return rowsOf(worker).stream().anyMatch(row -> !row.restoring());
    }

    int size() {
        return rows.size();
    }

    void register(ConnectedNode worker, Register request) {
        EntityRow row = rows.get(request.id());
        boolean own = row != null && row.worker() == worker.incarnation && row.epoch() <= request.epoch();
        boolean vacant = row == null || (row.worker() == DirectoryMessage.GONE && row.epoch() < request.epoch());
        // A keyed entity's row comes from a load alone, or a late repeat could bring back an old one.
        if (own || (vacant && !request.id().isKeyed())) {
            put(new EntityRow(
                    request.id(), request.line(), request.epoch(), worker.incarnation, request.restorable(), false));
        }
        worker.tell(new Recorded(request.id(), request.epoch(), false));
    }

    void unregister(ConnectedNode worker, Unregister request) {
        EntityRow row = rows.get(request.id());
        if (row != null && row.worker() == worker.incarnation && row.epoch() == request.epoch()) {
            if (row.id().isStatic()) {
                // The row stays, or the next worker to load the level would place the entity again.
                put(new EntityRow(row.id(), row.line(), row.epoch(), DirectoryMessage.GONE, false, false));
            } else {
                remove(row);
            }
        }
        worker.tell(new Recorded(request.id(), request.epoch(), true));
    }

    void shelve(ConnectedNode worker, Shelve request) {
        EntityRow row = rows.get(request.id());
        if (row != null && row.worker() == worker.incarnation && row.epoch() == request.epoch()) {
            put(row.shelved());
        }
        worker.tell(new Recorded(request.id(), request.epoch(), true));
    }

    void claim(ConnectedNode claimant, Claim claim) {
        EntityRow before = rows.get(claim.id());
        if (before == null || before.epoch() != claim.epoch() || before.worker() <= 0 || before.restoring()) {
            claimant.tell(ruling(claim, before));
            return;
        }
        EntityRow row = new EntityRow(
                claim.id(), before.line(), before.epoch() + 1, claimant.incarnation, before.restorable(), false);
        grant(row);
        loop.probe().moment(Moments.HANDOVER_CLAIM, claimant.hello.name());
        claimant.tell(ruling(claim, row));
        ConnectedNode holder = nodes.worker(before.worker());
        if (holder != null && holder != claimant) {
            holder.tell(ruling(claim, row));
        }
    }

    /**
     * Tells a node who has an entity. One without a row may have been spawned a moment ago, so it is called gone only once
     * the worker that would have spawned it has {@code vouched} that no registration is on its way.
     */
    void locate(Locate question, String asker, boolean vouched) {
        EntityId id = question.id();
        EntityRow row = rows.get(id);
        int creator = spawnerOf(id);
        if (row == null && !vouched && leases.isHeld(creator)) {
            ConnectedNode witness = nodes.worker(creator);
            if (witness != null) {
                witness.tell(new Vouch(question, asker));
            }
            return;
        }
        for (ConnectedNode node : nodes.all()) {
            if (node.hello.name().equals(asker)) {
                node.tell(new Located(
                        id,
                        question.epoch(),
                        row == null || row.isOffTheNetwork() ? DirectoryMessage.GONE : row.worker()));
            }
        }
    }

    void markLocal(ConnectedNode worker, Local local) {
        EntityRow row = rows.get(local.id());
        if (row != null && row.worker() == worker.incarnation) {
            locals.put(local.id(), local.owner());
            relist(row);
        }
    }

    Surveyed survey(ConnectedNode worker, List<String> players) {
        return surveys.answer(worker, players);
    }

    /** Grants a keyed entity that has no row, on the line and epoch after those of its record. */
    void loadOn(ConnectedNode worker, EntityId id, RecordVersion stored) {
        EntityRow unloaded = new EntityRow(id, stored.line(), stored.epoch(), DirectoryMessage.UNASSIGNED, true, true);
        load(unloaded);
        restoreOn(worker, unloaded);
    }

    void populate(ConnectedNode worker, List<EntityId> placed) {
        for (EntityId id : placed) {
            if (id.isStatic() && !rows.containsKey(id)) {
                restoreOn(worker, new EntityRow(id, 0, 0, DirectoryMessage.UNASSIGNED, true, true));
            }
        }
    }

    /** Takes a revoked worker's entities from it. Those that can be restored wait for another worker. */
    void vacate(int incarnation) {
        loop.check(!leases.isHeld(incarnation), "a worker keeps its entities while it has a lease", incarnation);
        surveys.forgetWorker(incarnation);
        for (EntityRow row : rowsOf(incarnation)) {
            if (row.outlivesItsWorker()) {
                put(new EntityRow(row.id(), row.line(), row.epoch(), DirectoryMessage.UNASSIGNED, true, true));
            } else {
                remove(row);
            }
        }
    }

    /** Shares the entities that wait for a worker among those that are available. */
    void assignWaiting() {
        List<ConnectedNode> workers = leases.availableWorkers();
        if (!workers.isEmpty()) {
            int next = 0;
            for (EntityRow row : rowsOf(DirectoryMessage.UNASSIGNED)) {
                restoreOn(workers.get(next++ % workers.size()), row);
            }
        }
    }

    /** Repeats the grants that a worker has not confirmed. */
    void remind(ConnectedNode worker) {
        for (EntityRow row : rowsOf(worker.incarnation)) {
            if (row.restoring() && row.restorable()) {
                worker.tell(new Restore(row.id(), row.line(), row.epoch()));
            }
        }
    }

    private void restoreOn(ConnectedNode worker, EntityRow waiting) {
        EntityRow row =
                new EntityRow(waiting.id(), waiting.line() + 1, waiting.epoch() + 1, worker.incarnation, true, true);
        grant(row);
        worker.tell(new Restore(row.id(), row.line(), row.epoch()));
    }

    private void grant(EntityRow row) {
        EntityRow before = rows.get(row.id());
        loop.check(
                row.epoch() == (before == null ? 0 : before.epoch()) + 1, "a grant raises the epoch by one", row.id());
        loop.check(leases.isHeld(row.worker()), "a grant goes to a worker with a lease", row.id());
        put(row);
    }

    private List<EntityRow> rowsOf(int worker) {
        List<EntityRow> found = new ArrayList<>();
        for (EntityRow row : rows.values()) {
            if (row.worker() == worker) {
                found.add(row);
            }
        }
        return found;
    }

    private void put(EntityRow row) {
        EntityRow before = rows.put(row.id(), row);
        if (before != null && before.line() != row.line()) {
            locals.remove(row.id());
        }
        relist(row);
        journal.put(row);
    }

    private void relist(EntityRow row) {
        if (row.restorable() && !row.id().isKeyed()) {
            surveys.list(row.id(), locals.get(row.id()));
        } else {
            surveys.withdraw(row.id());
        }
    }

    private void remove(EntityRow row) {
        rows.remove(row.id());
        locals.remove(row.id());
        surveys.withdraw(row.id());
        journal.remove(row);
    }

    private static Ruling ruling(Claim claim, @Nullable EntityRow row) {
        return row == null
                ? new Ruling(claim.id(), claim.epoch(), 0, 0, DirectoryMessage.GONE)
                : new Ruling(claim.id(), claim.epoch(), row.line(), row.epoch(), row.worker());
    }
}

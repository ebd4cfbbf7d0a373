package dev.replicheck.runtime.internal.coordinator;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.probe.Probe;
import dev.replicheck.runtime.internal.record.DirectoryRows.EntityRow;
import dev.replicheck.runtime.internal.wire.DirectoryMessage;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Claim;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Recorded;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Register;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Restore;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Ruling;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Unregister;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Who has authority over each entity. A row changes only from the epoch that the change names. */
final class Directory {
    private final Term term;
    private final Journal journal;
    private final Probe probe;
    private final Map<EntityId, EntityRow> rows = new TreeMap<>();

    Directory(Term term, Journal journal, Probe probe) {
        this.term = term;
        this.journal = journal;
        this.probe = probe;
    }

    void load(EntityRow row) {
        rows.put(row.id(), row);
    }

    int size() {
        return rows.size();
    }

    void register(Party worker, Register request) {
        EntityRow row = rows.get(request.id());
        boolean own = row != null && row.worker() == worker.incarnation && row.epoch() <= request.epoch();
        boolean vacant = row == null || (row.worker() == DirectoryMessage.GONE && row.epoch() < request.epoch());
        if (own || vacant) {
            put(new EntityRow(
                    request.id(), request.line(), request.epoch(), worker.incarnation, request.restorable(), false));
        }
        worker.tell(new Recorded(request.id(), request.epoch(), false));
    }

    void unregister(Party worker, Unregister request) {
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

    void claim(Party claimant, Claim claim) {
        EntityRow before = rows.get(claim.id());
        if (before == null || before.epoch() != claim.epoch() || before.worker() <= 0 || before.restoring()) {
            claimant.tell(ruling(claim, before));
            return;
        }
        EntityRow row = new EntityRow(
                claim.id(), before.line(), before.epoch() + 1, claimant.incarnation, before.restorable(), false);
        grant(row, claimant);
        probe.moment(Moments.HANDOVER_CLAIM, claimant.hello.name());
        claimant.tell(ruling(claim, row));
        Party holder = term.worker(before.worker());
        if (holder != null && holder != claimant) {
            holder.tell(ruling(claim, row));
        }
    }

    /** Returns who has the entity, or null if it has no row. */
    @Nullable
    Integer locate(EntityId id) {
        EntityRow row = rows.get(id);
        return row == null ? null : row.worker();
    }

    void populate(Party worker, List<EntityId> placed) {
        for (EntityId id : placed) {
            if (id.isStatic() && !rows.containsKey(id)) {
                restoreOn(worker, new EntityRow(id, 0, 0, DirectoryMessage.UNASSIGNED, true, true));
            }
        }
    }

    /** Takes a revoked worker's entities from it. Those that can be restored wait for another worker. */
    void vacate(int incarnation) {
        for (EntityRow row : rowsOf(incarnation)) {
            if (row.restorable()) {
                put(new EntityRow(row.id(), row.line(), row.epoch(), DirectoryMessage.UNASSIGNED, true, true));
            } else {
                remove(row);
            }
        }
    }

    /** Shares the entities that wait for a worker among {@code workers}. */
    void assign(List<Party> workers) {
        if (!workers.isEmpty()) {
            int next = 0;
            for (EntityRow row : rowsOf(DirectoryMessage.UNASSIGNED)) {
                restoreOn(workers.get(next++ % workers.size()), row);
            }
        }
    }

    /** Repeats the grants that a worker has not confirmed. */
    void remind(Party worker) {
        rowsOf(worker.incarnation).stream()
                .filter(EntityRow::restoring)
                .forEach(row -> worker.tell(new Restore(row.id(), row.line(), row.epoch())));
    }

    private void restoreOn(Party worker, EntityRow waiting) {
        EntityRow row =
                new EntityRow(waiting.id(), waiting.line() + 1, waiting.epoch() + 1, worker.incarnation, true, true);
        grant(row, worker);
        worker.tell(new Restore(row.id(), row.line(), row.epoch()));
    }

    private void grant(EntityRow row, Party worker) {
        put(row);
        probe.granting(row.id(), worker.hello.name());
        journal.whenStored(() -> probe.granted(row.id(), row.line(), row.epoch(), row.worker()));
    }

    private List<EntityRow> rowsOf(int worker) {
        return rows.values().stream().filter(row -> row.worker() == worker).toList();
    }

    private void put(EntityRow row) {
        load(row);
        journal.put(row);
    }

    private void remove(EntityRow row) {
        rows.remove(row.id());
        journal.remove(row);
    }

    private static Ruling ruling(Claim claim, @Nullable EntityRow row) {
        return row == null
                ? new Ruling(claim.id(), claim.epoch(), 0, 0, DirectoryMessage.GONE)
                : new Ruling(claim.id(), claim.epoch(), row.line(), row.epoch(), row.worker());
    }
}

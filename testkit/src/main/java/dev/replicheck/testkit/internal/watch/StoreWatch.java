package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.check.Invariant.NO_LEAKS;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.record.DirectoryRows;
import dev.replicheck.runtime.internal.record.DirectoryRows.EntityRow;
import dev.replicheck.runtime.internal.record.DirectoryRows.KickRow;
import dev.replicheck.runtime.internal.record.DirectoryRows.LeaseRow;
import dev.replicheck.runtime.internal.record.DirectoryRows.Row;
import dev.replicheck.runtime.internal.record.DirectoryRows.SessionRow;
import dev.replicheck.runtime.store.RecordVersion;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.store.StoreContents;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads grants, leases, sessions and saves from the store, at the instant at which each takes effect there. */
final class StoreWatch implements StoreContents.Listener {
    /** Rule P8: one under way, an urgent one, the last before the entity leaves, and a repeat. */
    private static final int MOST_PILED_SAVES = 4;

    private final ClusterWatch cluster;
    private final Map<String, Row> rows = new HashMap<>();
    private final Map<Integer, String> workers = new HashMap<>();

    StoreWatch(ClusterWatch cluster) {
        this.cluster = cluster;
    }

    boolean isRestoring(EntityId id, Version opening) {
        return rows.get("entity/" + id.value()) instanceof EntityRow row
                && row.restoring()
                && row.epoch() == opening.epoch();
    }

    @Override
    public void asked(String node, EntityId id, RecordVersion version, byte @Nullable [] record) {
        EntityWatch entity = cluster.entity(id);
        NodeWatch worker = cluster.node(node);
        if (entity != null && worker != null) {
            entity.records.asked(worker.copies.get(id), versionOf(version), record);
            worker.unansweredSaves.put(id, version);
            int piled = worker.piledSaves.merge(List.of(id, version.epoch()), 1, Integer::sum);
            if (piled > MOST_PILED_SAVES) {
                entity.blame(
                        NO_LEAKS,
                        node,
                        "piles up " + piled + " saves of " + entity.name() + " on a store that does not answer");
            }
        }
    }

    @Override
    public void answered(String node, EntityId id, RecordVersion version, boolean succeeded) {
        NodeWatch worker = cluster.node(node);
        if (worker != null) {
            worker.piledSaves.clear();
            if (succeeded) {
                worker.unansweredSaves.remove(id, version);
            }
        }
    }

    @Override
    public void saved(EntityId id, RecordVersion version, byte @Nullable [] record) {
        EntityWatch entity = cluster.entity(id);
        if (entity != null) {
            entity.records.saved(versionOf(version), record);
        }
        if (record != null && record.length > 0) {
            cluster.durableCalls.saved(id, versionOf(version));
        }
    }

    @Override
    public void committed(Map<String, byte @Nullable []> changes) {
        List<EntityRow> grants = new ArrayList<>();
        List<LeaseRow> ended = new ArrayList<>();
        for (Map.Entry<String, byte @Nullable []> change : changes.entrySet()) {
            String key = change.getKey();
            byte[] bytes = change.getValue();
            Row row = bytes == null ? null : DirectoryRows.decode(key, bytes);
            Row old = row == null ? rows.remove(key) : rows.put(key, row);
            if (row instanceof EntityRow grant
                    && !(old instanceof EntityRow last
                            && last.epoch() == grant.epoch()
                            && last.worker() == grant.worker())) {
                grants.add(grant);
            } else if (row instanceof LeaseRow lease) {
                workers.put(lease.incarnation(), lease.name());
                cluster.leased(lease.name(), lease.incarnation());
            } else if (row instanceof SessionRow session) {
                cluster.sessions.stored(session.session(), session.boot());
            } else if (row instanceof KickRow kick) {
                cluster.sessions.kickedProcesses.addAll(kick.boots());
            } else if (row == null && old instanceof LeaseRow lease) {
                ended.add(lease);
            } else if (row == null && old instanceof SessionRow session) {
                cluster.sessions.ended(session.session().player());
            }
        }
        // A lease ends first, so that it counts against an entity that its worker had won and never took over.
        for (LeaseRow lease : ended) {
            cluster.revoked(lease.name(), lease.incarnation());
        }
        for (EntityRow grant : grants) {
            granted(grant);
        }
    }

    private void granted(EntityRow row) {
        EntityWatch entity = cluster.entity(row.id());
        String worker = workers.get(row.worker());
        if (entity != null && worker != null) {
            if (row.epoch() > 1 && entity.checked.isRecording()) {
                entity.note(
                        "coordinator",
                        "grant",
                        "granted epoch " + row.epoch() + " of " + entity.name() + " to " + worker);
            }
            entity.checked.granted(worker, row.epoch());
        }
    }

    private static Version versionOf(RecordVersion version) {
        return new Version(version.line(), version.epoch(), version.sequence());
    }
}

package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.check.Invariant.NO_LEAKS;
import static dev.replicheck.testkit.check.Invariant.SESSIONS;
import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.record.DirectoryRows;
import dev.replicheck.runtime.internal.record.DirectoryRows.EntityRow;
import dev.replicheck.runtime.internal.record.DirectoryRows.KickRow;
import dev.replicheck.runtime.internal.record.DirectoryRows.LeaseRow;
import dev.replicheck.runtime.internal.record.DirectoryRows.Row;
import dev.replicheck.runtime.internal.record.DirectoryRows.SessionRow;
import dev.replicheck.runtime.internal.wire.SessionMessage.Session;
import dev.replicheck.runtime.store.RecordVersion;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.store.StoreContents;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads grants, leases, sessions and saves from the store, at the instant at which each takes effect there. */
final class StoreWatch implements StoreContents.Listener {
    /** Half the grace of 30 s, which leaves room for a coordinator whose clock is fast. */
    private static final long LEAST_GRACE = 15 * Times.SECOND;

    /** Likewise half the 5 minutes for which an entity waits for an owner who has never joined. */
    private static final long LEAST_PATIENCE = 150 * Times.SECOND;

    private final ClusterWatch cluster;
    private final Map<String, Row> rows = new HashMap<>();
    private final Map<Integer, String> workers = new HashMap<>();
    private final Map<String, Long> admittedAt = new HashMap<>();
    private final Set<String> everLeft = new HashSet<>();
    private final Set<Long> kickedProcesses = new HashSet<>();

    /** The players who have been told to leave, or whom game code has kicked. */
    final Set<String> leavers = new HashSet<>();

    StoreWatch(ClusterWatch cluster) {
        this.cluster = cluster;
    }

    /** The players who have a session. */
    Set<String> players() {
        return admittedAt.keySet();
    }

    boolean isRestoring(EntityId id, Version opening) {
        return rows.get("entity/" + id.value()) instanceof EntityRow row
                && row.restoring()
                && row.epoch() == opening.epoch();
    }

    /** I14: a worker despawns only what a leaver owned, and nothing that outlives sessions. */
    void checkIsOrphan(CopyWatch copy) {
        long ownedSince = Math.max(copy.entity.firstSeenAt, copy.entity.ownerChangedAt);
        boolean isAbsent = everLeft.contains(copy.owner()) || cluster.ledger.world.now() - ownedSince > LEAST_PATIENCE;
        if (!isAbsent || copy.view.isPersistent() || copy.entity.id.isStatic()) {
            String why = isAbsent ? "it outlives sessions" : "its owner has not left";
            copy.entity.blame(SESSIONS, copy.node.name, "despawns " + copy.entity.name() + ", though " + why);
        }
    }

    @Override
    public void asked(String node, EntityId id, RecordVersion version, byte @Nullable [] record) {
        EntityWatch entity = cluster.entity(id);
        NodeWatch worker = cluster.node(node);
        if (entity != null && worker != null) {
            entity.records.asked(worker.copies.get(id), versionOf(version), record);
            int piled = worker.unansweredSaves.asked(id, version);
            if (piled > UnansweredSaves.MOST) {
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
            worker.unansweredSaves.answered(id, version, succeeded);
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
                sessionStored(session, old instanceof SessionRow last ? last.session() : null);
            } else if (row instanceof KickRow kick) {
                kickedProcesses.addAll(kick.boots());
            } else if (row == null && old instanceof LeaseRow lease) {
                ended.add(lease);
            } else if (row == null && old instanceof SessionRow session) {
                sessionEnded(session.session().player());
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

    private void sessionStored(SessionRow row, @Nullable Session last) {
        String player = row.session().player();
        if (last != null && last.generation() == row.session().generation()) {
            return;
        }
        if (last == null || last.id() != row.session().id()) {
            cluster.logins.began(player);
            if (last != null) {
                everLeft.add(player);
            }
        }
        admittedAt.put(player, cluster.ledger.world.now());
        if (kickedProcesses.contains(row.boot())) {
            cluster.ledger.report(SESSIONS, player + " was kicked, but the same client is let in again");
        }
    }

    private void granted(EntityRow row) {
        EntityWatch entity = cluster.entity(row.id());
        String worker = workers.get(row.worker());
        if (entity != null && worker != null) {
            if (row.epoch() > 1 && entity.subject.isRecording()) {
                entity.note(
                        "coordinator",
                        "grant",
                        "granted epoch " + row.epoch() + " of " + entity.name() + " to " + worker);
            }
            entity.subject.granted(worker, row.epoch());
        }
    }

    private void sessionEnded(String player) {
        everLeft.add(player);
        cluster.logins.ended(player);
        long age = cluster.ledger.world.now() - requireNonNull(admittedAt.remove(player));
        if (age < LEAST_GRACE && !leavers.contains(player) && !cluster.hasForgedFrames) {
            String problem = "the session of " + player + " ended " + Times.exact(age)
                    + " after its last connection began, with no goodbye";
            cluster.ledger.report(SESSIONS, problem);
        }
    }

    private static Version versionOf(RecordVersion version) {
        return new Version(version.line(), version.epoch(), version.sequence());
    }
}

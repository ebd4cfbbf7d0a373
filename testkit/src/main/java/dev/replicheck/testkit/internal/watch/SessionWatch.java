package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.check.Invariant.SESSIONS;
import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.wire.SessionMessage.Session;
import dev.replicheck.testkit.internal.plan.Times;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * I14, from the sessions in the store: none ends early or lets a kicked client back in, and only a leaver's entities are
 * despawned. The worker that hears {@code ASSIGNED} can find what the player has saved, and no player goes without.
 */
final class SessionWatch {
    /** Half the grace of 30 s, which leaves room for a coordinator whose clock is fast. */
    private static final long LEAST_GRACE = 15 * Times.SECOND;

    /** Likewise half the 5 minutes for which an entity waits for an owner who has never joined. */
    private static final long LEAST_PATIENCE = 150 * Times.SECOND;

    /** A player who has a session. */
    private static final class Login {
        /** What workers that had been assigned the player spawned first, for the player or in the same instant. */
        final List<EntityWatch> avatars = new ArrayList<>(1);

        /** The worker that was assigned the player, until it has spawned something for them. */
        @Nullable
        NodeWatch assignee;

        @Nullable
        Session session;

        long beganAt;
        long connectedAt;
        long assignedAt;
    }

    /** The players who have been told to leave, or whom game code has kicked. */
    final Set<String> leavers = new HashSet<>();

    final Set<Long> kickedProcesses = new HashSet<>();

    private final ClusterWatch cluster;
    private final Map<String, Login> logins = new HashMap<>();
    private final Set<String> everLeft = new HashSet<>();
    private String lastAssigned = "";

    SessionWatch(ClusterWatch cluster) {
        this.cluster = cluster;
    }

    void stored(Session session, long process) {
        Login login = logins.computeIfAbsent(session.player(), unused -> new Login());
        Session last = login.session;
        login.session = session;
        if (last != null && last.generation() == session.generation()) {
            return;
        }
        login.connectedAt = cluster.checks.world.now();
        if (last == null || last.id() != session.id()) {
            login.beganAt = login.connectedAt;
            login.avatars.clear();
        }
        if (last != null && last.id() != session.id()) {
            everLeft.add(session.player());
        }
        if (kickedProcesses.contains(process)) {
            report(session.player() + " was kicked, but the same client is let in again");
        }
    }

    void ended(String player) {
        everLeft.add(player);
        long age = cluster.checks.world.now() - requireNonNull(logins.remove(player)).connectedAt;
        if (age < LEAST_GRACE && !leavers.contains(player) && !cluster.hasForgedFrames) {
            report("the session of " + player + " ended " + Times.exact(age)
                    + " after its last connection began, with no goodbye");
        }
    }

    /** A worker despawns only what a leaver owned, and nothing that outlives sessions. */
    void checkIsOrphan(CopyWatch copy) {
        long ownedSince = Math.max(copy.entity.firstSeenAt, copy.entity.ownerChangedAt);
        boolean isAbsent = everLeft.contains(copy.owner()) || cluster.checks.world.now() - ownedSince > LEAST_PATIENCE;
        if (!isAbsent || copy.view.isPersistent() || copy.entity.id.isStatic()) {
            String why = isAbsent ? "it outlives sessions" : "its owner has not left";
            copy.entity.blame(SESSIONS, copy.node.name, "despawns " + copy.entity.name() + ", though " + why);
        }
    }

    void assigned(NodeWatch worker, String player) {
        Login login = logins.get(player);
        if (login == null) {
            return;
        }
        login.assignee = worker;
        login.assignedAt = cluster.checks.world.now();
        lastAssigned = player;
        for (EntityWatch entity : cluster.entities()) {
            if (entity.records.wasSavedFor(player, login.beganAt)
                    && entity.ownerChangedAt == Long.MIN_VALUE
                    && !(entity.id.isKeyed() || entity.id.isStatic() || entity.checked.hasEnded())
                    && !(worker.copies.containsKey(entity.id) || worker.hasFailed)) {
                entity.blame(
                        SESSIONS,
                        worker.name,
                        "is told to look after " + player + ", but could not find " + entity.name()
                                + ", which is saved");
            }
        }
    }

    void spawned(CopyWatch copy) {
        Login last = logins.get(lastAssigned);
        serve(logins.get(copy.owner()), copy);
        serve(last != null && last.assignedAt == cluster.checks.world.now() ? last : null, copy);
    }

    /** Each worker knows the stored sessions, one looks after each player, and a leaver's entities have gone too. */
    void atRest() {
        List<String> stored = new ArrayList<>(logins.keySet());
        stored.sort(null);
        List<String> unassigned = new ArrayList<>(stored);
        Set<String> unconnected = new HashSet<>(stored);
        boolean hasWorker = false;
        for (NodeWatch node : cluster.nodes()) {
            if (!cluster.operator.takesPart(node.name)) {
                continue;
            }
            hasWorker |= node.isWorker();
            for (NeedToKnow client : node.clients.values()) {
                if (client.isSynced && !unconnected.remove(client.player)) {
                    report(node.name + " still serves a connection of " + client.player
                            + " that was replaced, or whose session has ended");
                }
            }
            if (node.worker != null
                    && !(logins.keySet().equals(node.players.keySet()) && stored.equals(node.worker.players()))) {
                report(node.name + " has heard of " + node.players.keySet() + " and lists " + node.worker.players()
                        + ", but the players are " + stored);
            }
            unassigned.removeIf(player -> node.players.getOrDefault(player, false));
            for (CopyWatch copy : node.copies.values()) {
                String owner = copy.owner();
                boolean goesWithOwner = copy.entity.id.isKeyed()
                        || ((copy.hasSeenOwner || node.leavers.contains(owner))
                                && !copy.view.isPersistent()
                                && !copy.entity.id.isStatic());
                if (goesWithOwner && copy.copy.isAuthority() && owner != null && !logins.containsKey(owner)) {
                    report(copy.entity.name() + " has outlived the session of its owner, " + copy.owner());
                }
            }
        }
        unassigned.removeIf(this::isServed);
        if (!unassigned.isEmpty() && hasWorker) {
            report("no worker was told to look after " + unassigned);
        }
    }

    /** Whether something was spawned for the player that has not been lost since, so that no worker need be told again. */
    private boolean isServed(String player) {
        Login login = logins.get(player);
        return login != null
                && login.avatars.stream().anyMatch(avatar -> avatar.authority() != null || avatar.checked.hasEnded());
    }

    private static void serve(@Nullable Login login, CopyWatch avatar) {
        if (login != null && login.assignee == avatar.node) {
            login.assignee = null;
            login.avatars.add(avatar.entity);
        }
    }

    private void report(String problem) {
        cluster.checks.report(SESSIONS, problem);
    }
}

package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.internal.authority.Primary;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.wire.LoadMessage.Purpose;
import dev.replicheck.runtime.internal.wire.SessionMessage.Session;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes out of the world what nobody is there for. When a session ends, its player's keyed entities are unloaded, and those
 * that are not persistent despawn.
 *
 * <p>An entity can also get an owner who has no session, or be loaded only for a moment. It then has a deadline, which
 * follows it in a handover as the time left; ticks would not do, since a restart can skip them. One that is not persistent
 * may be waiting for a player who has yet to join, so its deadline is far off, and it goes before that only if this worker
 * saw the player leave.
 */
final class AbandonedEntities {
    private static final long LINGER_NANOS = Duration.ofSeconds(2).toNanos();
    private static final long PATIENCE_NANOS = Duration.ofMinutes(5).toNanos();
    private static final int MOST_LEAVERS = 1_024;

    private final NodeLoop loop;

    private final Players players;
    private final Unloads unloads;
    // Since when each has been waiting here for its deadline.
    private final Map<Primary, Long> waiting = new LinkedHashMap<>();
    private final Set<String> leavers = new LinkedHashSet<>();
    private final OwnerIndex byOwner = new OwnerIndex();

    AbandonedEntities(NodeLoop loop, Players players, Unloads unloads) {
        this.loop = loop;

        this.players = players;
        this.unloads = unloads;
    }

    void onSessionEnded(String player) {
        leavers.remove(player);
        leavers.add(player);
        if (leavers.size() > MOST_LEAVERS) {
            leavers.remove(leavers.iterator().next());
        }
    }

    void reviewWaiting() {
        if (!waiting.isEmpty()) {
            List.copyOf(waiting.keySet()).forEach(this::review);
        }
    }

    void onLeft(Primary primary) {
        waiting.remove(primary);
        byOwner.remove(primary);
    }

    void reviewOwnedBy(String player) {
        byOwner.ownedBy(player).forEach(this::review);
    }

    /** Hears that a keyed entity has been asked for, and whether it was loaded for that. */
    void onAsked(Primary primary, Purpose purpose, boolean isNew) {
        boolean isOwned = primary.replica().owner() != null;
        if (!isOwned && purpose != Purpose.BORROW) {
            primary.setDeadline(0);
        } else if (primary.deadline() != 0 || (isNew && !isOwned)) {
            primary.setDeadline(loop.now() + LINGER_NANOS);
        }
        note(primary);
    }

    void onPublished(Primary primary) {
        if (primary.hasNewOwner() || primary.deadline() != 0) {
            note(primary);
        }
    }

    /** Notes the session of an entity's owner, or else its deadline. It runs no game code. */
    void note(Primary primary) {
        String owner = primary.replica().owner();
        if (!goesWithOwner(primary)) {
            return;
        }
        byOwner.file(primary);
        if (owner == null && primary.deadline() == 0) {
            // Its last owner may come back for it in another session.
            primary.setOwnerSession(0);
            return;
        }
        if (primary.ownerSession() != 0) {
            return;
        }
        Session session = players.sessionOf(owner);
        if (session != null) {
            primary.setOwnerSession(session.id());
            return;
        }
        if (primary.deadline() == 0) {
            primary.setDeadline(loop.now() + (primary.id().isKeyed() ? LINGER_NANOS : PATIENCE_NANOS));
            waiting.remove(primary);
        }
        if (!primary.id().isKeyed() && leavers.contains(owner)) {
            // In the deadline, since its next worker may not have seen the player leave.
            primary.setDeadline(Math.min(primary.deadline(), loop.now()));
        }
        waiting.putIfAbsent(primary, loop.now());
    }

    /** Unloads or despawns the entity, if it is time. */
    void review(Primary primary) {
        if (!primary.canWrite()) {
            return;
        }
        note(primary);
        if (primary.deadline() == 0) {
            waiting.remove(primary);
        }
        if (!goesWithOwner(primary) || !isAbandoned(primary)) {
            return;
        }
        if (!primary.id().isKeyed()) {
            primary.replica().probe().reached(CopyProbe.Stage.ORPHANED);
            loop.guard(
                    "the despawn of '" + primary.replica().name() + "'",
                    primary.replica().entity()::deactivate);
        } else if (unloads.mustWait(primary)) {
            // So that it is still there if its owner returns meanwhile.
            primary.setDeadline(loop.now());
            note(primary);
        } else {
            unloads.request(primary);
        }
    }

    @Nullable
    String pendingWork() {
        for (Primary primary : waiting.keySet()) {
            if (primary.id().isKeyed() || primary.deadline() <= loop.now() + LINGER_NANOS) {
                return "the time to remove '" + primary.replica().name() + "', which nobody is there for";
            }
        }
        return null;
    }

    private boolean isAbandoned(Primary primary) {
        String owner = primary.replica().owner();
        long noted = primary.ownerSession();
        if (noted != 0) {
            Session session = players.sessionOf(owner);
            return session == null
                    ? players.hasHeardOf(noted)
                    : session.id() > noted && !primary.id().isKeyed();
        }
        Long since = waiting.get(primary);
        return since != null && players.knowsSessionsAsOf(since) && loop.now() >= primary.deadline();
    }

    private static boolean goesWithOwner(Primary primary) {
        return primary.id().isKeyed()
                || !(primary.replica().isPersistent() || primary.id().isStatic());
    }
}

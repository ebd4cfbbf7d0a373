package dev.replicheck.runtime.internal.worker;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.PlayerEvent;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.authority.Primary;
import dev.replicheck.runtime.internal.copies.GameNode;
import dev.replicheck.runtime.internal.lease.Lease;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.node.Alarm;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.subscribe.Upstream;
import dev.replicheck.runtime.internal.wire.AssignmentMessage;
import dev.replicheck.runtime.internal.wire.AssignmentMessage.Assignment;
import dev.replicheck.runtime.internal.wire.AssignmentMessage.Local;
import dev.replicheck.runtime.internal.wire.AssignmentMessage.Served;
import dev.replicheck.runtime.internal.wire.AssignmentMessage.Survey;
import dev.replicheck.runtime.internal.wire.AssignmentMessage.Surveyed;
import dev.replicheck.runtime.internal.wire.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Raises {@code ASSIGNED}, but only once game code can trust what it finds on this worker and what it does not.
 *
 * <p>The directory lists the saved entities that this worker should hold, and with containers also the player's own, which
 * are fetched. The event waits until each is here or no longer listed, so it follows any restore. It also waits while an
 * entity of the player's is held here with no worker to speak for it, since that may have been lost.
 */
final class Assignments {
    private static final long RESURVEY_NANOS = Duration.ofMillis(250).toNanos();
    // Their names must fit in a frame.
    private static final int MOST_PLAYERS_IN_A_SURVEY = 1_000;

    /** One assignment, from its arrival until its session ends. */
    private static final class Turn {
        final Assignment assignment;
        final Map<EntityId, Subscription> fetched = new LinkedHashMap<>();
        long firstSurvey = Long.MAX_VALUE;

        @Nullable
        EntityId avatar;

        Turn(Assignment assignment) {
            this.assignment = assignment;
        }

        String player() {
            return assignment.player();
        }
    }

    private final Lease lease;
    private final GameNode node;
    private final Upstream upstream;
    private final Consumer<Message> coordinator;
    private final Players players;
    private final Alarm resurvey;
    private final Map<String, Turn> turns = new LinkedHashMap<>();
    private final Set<Turn> waiting = new LinkedHashSet<>();
    // With the survey that first listed each. A turn waits for none that came after its own first, or it might for
    // ever.
    private final Map<EntityId, Long> listed = new HashMap<>();
    // The listed ones that this worker may have no copy of.
    private final Set<EntityId> unseen = new LinkedHashSet<>();
    private final Set<EntityId> missing = new LinkedHashSet<>();
    // The owner that the directory was last told of.
    private final Map<Primary, String> locals = new LinkedHashMap<>();
    private List<Turn> surveying = List.of();
    private long surveys;
    private @Nullable Turn raising;

    Assignments(
            NodeLoop loop,
            Lease lease,
            GameNode node,
            Upstream upstream,
            Consumer<Message> coordinator,
            Players players) {
        this.lease = lease;
        this.node = node;
        this.upstream = upstream;
        this.coordinator = coordinator;
        this.players = players;
        resurvey = new Alarm(loop, this::survey);
    }

    void onMessage(AssignmentMessage message) {
        if (message instanceof Assignment assignment) {
            Turn known = turns.get(assignment.player());
            if (known == null || !known.assignment.isSameAs(assignment)) {
                forget(assignment.player());
                Turn turn = new Turn(assignment);
                turns.put(turn.player(), turn);
                waiting.add(turn);
                survey();
            }
        } else if (message instanceof Surveyed surveyed) {
            onSurveyed(surveyed);
        } else {
            throw Peer.unexpected(message);
        }
    }

    /** Hears that game code has spawned an entity, which may be a player's avatar. */
    void onSpawned(Replica replica) {
        Turn turn = raising != null ? raising : turns.get(replica.owner());
        if (turn != null && turn.avatar == null && !waiting.contains(turn)) {
            turn.avatar = replica.id();
            coordinator.accept(new Served(turn.assignment, replica.id()));
        }
    }

    /** Hears that this worker has a new state of an entity. */
    void onArrived(EntityId id) {
        if (missing.remove(id) && missing.isEmpty()) {
            survey();
        }
    }

    /** Has the directory make only its owner wait for an entity that cannot be restored here. */
    void onNotRestored(EntityId id, String owner) {
        coordinator.accept(new Local(id, owner));
    }

    void onRemoved(EntityId id) {
        if (listed.containsKey(id)) {
            unseen.add(id);
        }
    }

    /** Keeps the directory informed of who owns a saved entity that only some workers hold. */
    void onPublished(Primary primary) {
        Replica replica = primary.replica();
        EntityId id = primary.id();
        if (node.game().grid() != null
                && (replica.isPersistent() || id.isStatic())
                && !id.isKeyed()
                && replica.position() != null) {
            String owner = Objects.requireNonNullElse(replica.owner(), "");
            if (!owner.equals(locals.put(primary, owner))) {
                coordinator.accept(new Local(id, owner));
            }
        }
    }

    void onLeft(Primary primary) {
        locals.remove(primary);
    }

    void resend() {
        locals.forEach((primary, owner) -> coordinator.accept(new Local(primary.id(), owner)));
        for (Turn turn : turns.values()) {
            if (turn.avatar != null) {
                coordinator.accept(new Served(turn.assignment, turn.avatar));
            }
        }
        surveying = List.of();
        survey();
    }

    void forget(String player) {
        Turn turn = turns.remove(player);
        if (turn != null) {
            endWait(turn);
        }
    }

    void clear() {
        List.copyOf(turns.keySet()).forEach(this::forget);
    }

    @Nullable
    String pendingWork() {
        return waiting.isEmpty()
                ? null
                : "the saved entities, before it looks after "
                        + waiting.iterator().next().player();
    }

    private void survey() {
        if (surveying.isEmpty() && !waiting.isEmpty()) {
            surveying = firstWaiting();
            List<String> names = new ArrayList<>();
            for (Turn turn : surveying) {
                names.add(turn.player());
            }
            coordinator.accept(new Survey(names));
        }
    }

    // The event is raised only here, since by any other time a ghost may have left or an entity changed hands.
    private void onSurveyed(Surveyed surveyed) {
        List<Turn> covered = surveying;
        surveying = List.of();
        surveys++;
        relist(surveyed);
        missing.clear();
        long firstBlocked = Long.MAX_VALUE;
        for (EntityId id : unseen) {
            firstBlocked = isMissing(id) ? Math.min(firstBlocked, requireNonNull(listed.get(id))) : firstBlocked;
        }
        Map<String, List<EntityId>> owned = new HashMap<>();
        for (Local local : surveyed.owned()) {
            owned.computeIfAbsent(local.owner(), absent -> new ArrayList<>()).add(local.id());
        }
        Set<String> inDoubt = ownersOfOrphans();
        for (Turn turn : covered) {
            if (waiting.contains(turn)) {
                turn.firstSurvey = Math.min(turn.firstSurvey, surveys);
                boolean hasOwn = fetch(turn, owned.getOrDefault(turn.player(), List.of()));
                if (hasOwn && turn.firstSurvey < firstBlocked && !inDoubt.contains(turn.player()) && lease.isValid()) {
                    raise(turn);
                }
            }
        }
        if (!waiting.isEmpty() && firstWaiting().stream().anyMatch(turn -> turn.firstSurvey > surveys)) {
            survey();
        } else if (!waiting.isEmpty()) {
            resurvey.set(RESURVEY_NANOS);
        }
    }

    private List<Turn> firstWaiting() {
        return new ArrayList<>(waiting).subList(0, Math.min(waiting.size(), MOST_PLAYERS_IN_A_SURVEY));
    }

    private void relist(Surveyed surveyed) {
        if (surveyed.afresh()) {
            listed.keySet().retainAll(new HashSet<>(surveyed.common()));
        }
        surveyed.withdrawn().forEach(listed::remove);
        for (EntityId id : surveyed.common()) {
            listed.putIfAbsent(id, surveys);
            unseen.add(id);
        }
        unseen.removeIf(id -> !listed.containsKey(id) || node.replica(id) != null);
    }

    /** Keeps the player's own entities in view for as long as they are listed at all, and says whether all are here. */
    private boolean fetch(Turn turn, List<EntityId> own) {
        if (own.isEmpty() && turn.fetched.isEmpty()) {
            return true;
        }
        own.forEach(id -> turn.fetched.computeIfAbsent(id, node::keepInView));
        Set<EntityId> local = new HashSet<>(own);
        boolean areHere = true;
        for (EntityId id : List.copyOf(turn.fetched.keySet())) {
            if (!local.contains(id) && !listed.containsKey(id)) {
                requireNonNull(turn.fetched.remove(id)).cancel();
            } else if (isMissing(id)) {
                areHere = false;
            }
        }
        return areHere;
    }

    private Set<String> ownersOfOrphans() {
        Set<String> owners = new HashSet<>();
        for (EntityId id : upstream.orphans()) {
            Replica ghost = node.replica(id);
            if (ghost != null && ghost.owner() != null && !id.isKeyed()) {
                owners.add(ghost.owner());
            }
        }
        return owners;
    }

    private void raise(Turn turn) {
        waiting.remove(turn);
        raising = turn;
        players.raise(PlayerEvent.Kind.ASSIGNED, turn.player());
        raising = null;
        endWait(turn);
    }

    /** Returns whether the entity has yet to arrive, and if so watches for it. One that cannot activate here has arrived. */
    private boolean isMissing(EntityId id) {
        if (node.replica(id) != null || upstream.isSpokenFor(id)) {
            return false;
        }
        missing.add(id);
        return true;
    }

    private void endWait(Turn turn) {
        waiting.remove(turn);
        turn.fetched.values().forEach(Subscription::cancel);
        turn.fetched.clear();
        if (waiting.isEmpty()) {
            resurvey.cancel();
        }
    }
}

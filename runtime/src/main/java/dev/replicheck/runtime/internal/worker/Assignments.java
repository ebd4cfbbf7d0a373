package dev.replicheck.runtime.internal.worker;

import static java.util.Objects.requireNonNull;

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
import java.util.Collections;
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
    private final Consumer<String> raise;
    private final Alarm resurvey;
    private final Map<String, Turn> turns = new LinkedHashMap<>();
    private final Set<Turn> waiting = new LinkedHashSet<>();
    // With the survey that first listed each, in that order. A turn waits for none that came after its own first.
    private final Map<EntityId, Long> missing = new LinkedHashMap<>();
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
            Consumer<String> raise) {
        this.lease = lease;
        this.node = node;
        this.upstream = upstream;
        this.coordinator = coordinator;
        this.raise = raise;
        resurvey = new Alarm(loop, this::survey);
    }

    void onMessage(AssignmentMessage message) {
        if (message instanceof Assignment assignment) {
            Turn known = turns.get(assignment.player());
            if (known == null || !known.assignment.equals(assignment)) {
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
        if (missing.remove(id) != null && missing.isEmpty()) {
            // Some may have turned out to be local, and those that came early may have left again.
            survey();
        } else if (!waiting.isEmpty() && waiting.stream().anyMatch(turn -> turn.fetched.containsKey(id))) {
            raiseThoseReady();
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
            surveying = waiting.stream().limit(MOST_PLAYERS_IN_A_SURVEY).toList();
            coordinator.accept(new Survey(surveying.stream().map(Turn::player).toList()));
        }
    }

    private void onSurveyed(Surveyed surveyed) {
        surveys++;
        Set<EntityId> lacking = new LinkedHashSet<>(surveyed.common());
        lacking.removeIf(this::hasArrived);
        missing.keySet().retainAll(lacking);
        lacking.forEach(id -> missing.putIfAbsent(id, surveys));
        Map<String, Set<EntityId>> owned = new HashMap<>();
        for (Local local : surveyed.owned()) {
            owned.computeIfAbsent(local.owner(), absent -> new LinkedHashSet<>())
                    .add(local.id());
        }
        boolean wasFull = surveying.size() == MOST_PLAYERS_IN_A_SURVEY;
        for (Turn turn : surveying) {
            if (waiting.contains(turn)) {
                turn.firstSurvey = Math.min(turn.firstSurvey, surveys);
                fetch(turn, owned.getOrDefault(turn.player(), Collections.emptySet()));
            }
        }
        surveying = List.of();
        raiseThoseReady();
        if (!wasFull && waiting.stream().anyMatch(turn -> turn.firstSurvey > surveys)) {
            survey();
        } else if (!waiting.isEmpty()) {
            resurvey.set(RESURVEY_NANOS);
        }
    }

    private void fetch(Turn turn, Set<EntityId> ids) {
        for (EntityId id : List.copyOf(turn.fetched.keySet())) {
            if (!ids.contains(id)) {
                requireNonNull(turn.fetched.remove(id)).cancel();
            }
        }
        ids.forEach(id -> turn.fetched.computeIfAbsent(id, node::keepInView));
    }

    private void raiseThoseReady() {
        long blocked =
                missing.isEmpty() ? surveys + 1 : missing.values().iterator().next();
        if (waiting.isEmpty() || waiting.iterator().next().firstSurvey >= blocked) {
            return;
        }
        Set<String> inDoubt = new HashSet<>();
        for (EntityId id : upstream.orphans()) {
            Replica ghost = node.replica(id);
            if (ghost != null && ghost.owner() != null && !id.isKeyed()) {
                inDoubt.add(ghost.owner());
            }
        }
        for (Turn turn : List.copyOf(waiting)) {
            if (lease.isValid()
                    && turn.firstSurvey < blocked
                    && !inDoubt.contains(turn.player())
                    && turn.fetched.keySet().stream().allMatch(this::hasArrived)
                    && waiting.remove(turn)) {
                raising = turn;
                raise.accept(turn.player());
                raising = null;
                endWait(turn);
            }
        }
    }

    // A ghost that cannot activate here has arrived all the same.
    private boolean hasArrived(EntityId id) {
        return node.replica(id) != null || upstream.isSpokenFor(id);
    }

    private void endWait(Turn turn) {
        waiting.remove(turn);
        fetch(turn, Collections.emptySet());
        if (waiting.isEmpty()) {
            missing.clear();
            resurvey.cancel();
        }
    }
}

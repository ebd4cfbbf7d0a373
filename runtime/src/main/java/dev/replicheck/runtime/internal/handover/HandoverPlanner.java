package dev.replicheck.runtime.internal.handover;

import dev.replicheck.runtime.internal.authority.Placement;
import dev.replicheck.runtime.internal.authority.Primary;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.node.Alarm;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.Ticker;
import dev.replicheck.runtime.internal.publish.Publisher;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides which entities leave this worker, for where and when: because they moved, were told to, or it drains. */
public final class HandoverPlanner {
    private static final Logger LOG = LoggerFactory.getLogger(HandoverPlanner.class);
    private static final long RECHECK_NANOS = Duration.ofMillis(250).toNanos();
    private static final int MAX_PER_TICK = 64;

    private enum Cause {
        /** It belongs elsewhere. The wish ends when that is no longer so. */
        POSITION,
        CALL,
        DRAIN
    }

    /** A wish to move an entity. */
    private record Wish(String target, Cause cause) {}

    private final NodeLoop loop;
    private final Ticker ticker;
    private final Placement placement;
    private final Publisher publisher;
    private final Handovers handovers;
    private final Map<Primary, Wish> requests = new LinkedHashMap<>();
    // Entities in another worker's containers that could not migrate. Nothing says when they can, so they are asked.
    private final Set<Primary> heldBack = new LinkedHashSet<>();
    private final Alarm recheck;

    public HandoverPlanner(
            NodeLoop loop, Ticker ticker, Placement placement, Publisher publisher, Handovers handovers) {
        this.loop = loop;
        this.ticker = ticker;
        this.placement = placement;
        this.publisher = publisher;
        this.handovers = handovers;
        recheck = new Alarm(loop, this::recheckHeldBack);
    }

    /** Throws unless game code may ask for an entity to be on that worker, if it names one. */
    public void requireTarget(@Nullable String target) {
        if (target != null && !target.equals(loop.name()) && !placement.accepts(target)) {
            throw new IllegalArgumentException(loop.name() + " knows no worker called " + target
                    + " that accepts entities; it knows " + placement.active());
        }
    }

    /** Places an entity as game code asks, if it does. If the target is this worker, that withdraws any request. */
    public void request(Primary primary, @Nullable String target) {
        if (target == null) {
            return;
        }
        primary.replica().probe().placed(target);
        primary.placeOn(target);
        plan(primary, target.equals(loop.name()) ? null : target, Cause.CALL);
    }

    /** Asks for a handover if the entity is well inside another worker's containers, or was placed on another. */
    public void followPosition(Primary primary) {
        Wish known = requests.get(primary);
        if (primary.isLive() && (known == null || known.cause() == Cause.POSITION)) {
            plan(primary, successorOf(primary), Cause.POSITION);
        }
    }

    /** Asks for a handover of each entity, and says why the first that cannot go cannot; or returns null if all can. */
    public @Nullable String evacuate(List<Primary> primaries) {
        List<String> others = new ArrayList<>(placement.active());
        others.remove(loop.name());
        String first = null;
        int stuck = 0;
        for (Primary primary : primaries) {
            String chunk = primary.replica().hooks().unmigratableChunk();
            if (chunk != null || others.isEmpty()) {
                if (stuck++ == 0) {
                    first = "'" + primary.replica().name() + "' cannot migrate ("
                            + (chunk != null ? chunk + " refuses" : "no other worker accepts entities") + ")";
                }
            } else if (primary.isLive() && !isCalledAway(primary)) {
                String successor = successorOf(primary);
                plan(
                        primary,
                        successor != null
                                ? successor
                                : others.get(Math.floorMod(primary.id().value(), others.size())),
                        Cause.DRAIN);
            }
        }
        return stuck <= 1 ? first : first + ", nor can " + (stuck - 1) + " more";
    }

    /** Starts the handovers that can start in this tick. */
    public void startDue() {
        if (requests.isEmpty()) {
            return;
        }
        int started = 0;
        for (Primary primary : requests.keySet().toArray(new Primary[0])) {
            Wish request = requests.get(primary);
            Peer peer = request == null ? null : publisher.peerOf(request.target());
            if (request == null || !placement.accepts(request.target())) {
                if (requests.remove(primary) != null) {
                    followPosition(primary);
                }
            } else if (peer != null && !primary.mustStay() && !peer.isCongested() && started < MAX_PER_TICK) {
                started++;
                requests.remove(primary);
                loop.guard("the handover of '" + primary.replica().name() + "'", () -> start(primary, request, peer));
            }
        }
        if (!requests.isEmpty()) {
            ticker.request();
        }
    }

    public void onLeft(Primary primary) {
        requests.remove(primary);
        heldBack.remove(primary);
    }

    public @Nullable String pendingWork() {
        if (requests.isEmpty()) {
            return null;
        }
        Map.Entry<Primary, Wish> first = requests.entrySet().iterator().next();
        return "a way to hand '" + first.getKey().replica().name() + "' to "
                + first.getValue().target();
    }

    private @Nullable String successorOf(Primary primary) {
        return placement.successor(loop.name(), primary.replica().position(), primary.placedOn());
    }

    private boolean isCalledAway(Primary primary) {
        Wish known = requests.get(primary);
        return known != null && known.cause() == Cause.CALL;
    }

    private void plan(Primary primary, @Nullable String target, Cause cause) {
        if (target == null) {
            requests.remove(primary);
        } else {
            requests.put(primary, new Wish(target, cause));
            ticker.request();
        }
    }

    private void start(Primary primary, Wish request, Peer target) {
        String refusing = primary.canWrite() ? primary.replica().hooks().unmigratableChunk() : null;
        if (primary.canWrite() && refusing == null) {
            if (request.cause() == Cause.CALL) {
                // Steps that it took while the call waited do not undo the call.
                primary.placeOn(request.target());
            }
            handovers.ship(primary, target);
            return;
        }
        if (request.cause() == Cause.CALL && refusing != null) {
            primary.placeOn(null);
            LOG.warn(
                    "'{}' is not handed over to {}: its chunk {} is no longer migratable",
                    primary.replica().name(),
                    request.target(),
                    refusing);
        }
        if (request.cause() == Cause.POSITION || successorOf(primary) != null) {
            heldBack.add(primary);
            recheck.set(RECHECK_NANOS);
        }
    }

    private void recheckHeldBack() {
        List<Primary> due = List.copyOf(heldBack);
        heldBack.clear();
        due.forEach(this::followPosition);
    }
}

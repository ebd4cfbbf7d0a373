package dev.replicheck.runtime.internal.lease;

import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.link.Connections;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Renew;
import java.time.Duration;
import java.util.ArrayDeque;

/**
 * The time for which a worker may act, and the incarnation that it acts under.
 *
 * <p>A lease runs from when its hello or renewal was sent, on the worker's own clock, so however late the answer comes it
 * ends long before the coordinator may revoke it. It can lapse in any state. Game code then waits, and nothing is lost
 * unless a revocation comes before the next renewal.
 */
public final class Lease {
    public static final long LENGTH_NANOS = Duration.ofSeconds(5).toNanos();

    private enum State {
        /** It has no incarnation: at the start, and after a revocation. */
        JOINING,
        /** It has been admitted on a new connection. Time counts once it knows the other workers, as game code must. */
        AWAITING_MEMBERS,
        RENEWING,
        /** It is leaving, and will never act again. */
        SURRENDERED
    }

    private final NodeLoop loop;
    private final Runnable onFirstValid;
    private final Runnable onResumed;
    private final ArrayDeque<Runnable> waiting = new ArrayDeque<>();
    private State state = State.JOINING;
    private int incarnation;
    private long lastSerial;
    private long helloSentAt;
    private long until;
    private boolean started;

    /**
     * Creates a lease that has yet to be granted.
     *
     * @param onFirstValid runs once, before anything that waited
     * @param onResumed runs whenever the lease becomes valid, after all that waited
     */
    public Lease(NodeLoop loop, Runnable onFirstValid, Runnable onResumed) {
        this.loop = loop;
        this.onFirstValid = onFirstValid;
        this.onResumed = onResumed;
    }

    // A real clock moves while game code runs. Lapsing between two of its writes would keep one and ignore the other.
    public boolean isValid() {
        return until > loop.eventTime();
    }

    public boolean hasEverBeenValid() {
        return started;
    }

    /** Returns the incarnation, or 0 while the worker has none. */
    public int incarnation() {
        return incarnation;
    }

    /** Returns an id that no other worker, and no other incarnation of this one, can make. */
    public EntityId newId() {
        loop.check(incarnation > 0, "only an admitted worker makes ids", state);
        EntityId id = new EntityId(incarnation * EntityId.FIRST_DYNAMIC + ++lastSerial);
        loop.check(!id.isKeyed(), "a worker starts anew before its ids run out", id);
        return id;
    }

    public void whenValid(Runnable task) {
        if (isValid()) {
            task.run();
        } else {
            waiting.add(task);
        }
    }

    /** Returns whether a task waits for the lease to become valid. */
    public boolean hasWaitingTasks() {
        return !waiting.isEmpty();
    }

    /** Returns the renewal to send at this heartbeat, from a worker that has finished {@code tick}. */
    public Renew renewal(long tick) {
        if (isValid() && until - loop.eventTime() <= Connections.BEAT_NANOS) {
            loop.probe().moment(Moments.LEASE_ENDING, loop.name());
        }
        return new Renew(loop.now(), tick);
    }

    public void onAdmitted(int granted, long sentAt) {
        if (granted <= 0) {
            throw new MalformedDataException("A worker cannot be admitted as incarnation " + granted);
        }
        if (incarnation != granted) {
            incarnation = granted;
            lastSerial = 0;
        }
        helloSentAt = sentAt;
        enter(State.AWAITING_MEMBERS);
    }

    public void onMembers() {
        if (state == State.AWAITING_MEMBERS) {
            enter(State.RENEWING);
            extendFrom(helloSentAt);
        }
    }

    public void onRenewed(long sentAt) {
        if (sentAt > loop.now()) {
            throw new MalformedDataException("It grants a renewal that has not been asked for yet");
        }
        if (state == State.RENEWING) {
            extendFrom(sentAt);
        }
    }

    public void onRevoked() {
        until = 0;
        incarnation = 0;
        enter(State.JOINING);
    }

    /** Ends the lease for good. */
    public void surrender() {
        until = 0;
        enter(State.SURRENDERED);
    }

    private void enter(State next) {
        if (state != State.SURRENDERED) {
            state = next;
        }
    }

    private void extendFrom(long sentAt) {
        boolean wasValid = isValid();
        until = Math.max(until, sentAt + LENGTH_NANOS);
        loop.check(until - loop.now() <= LENGTH_NANOS, "a lease never has more than its length to run", state);
        if (wasValid || !isValid()) {
            return;
        }
        if (!started) {
            started = true;
            onFirstValid.run();
        }
        while (!waiting.isEmpty() && isValid()) {
            loop.guard("work that waited for the lease", waiting.remove());
        }
        onResumed.run();
    }
}

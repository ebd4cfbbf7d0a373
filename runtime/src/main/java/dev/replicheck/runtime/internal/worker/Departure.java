package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.internal.authority.Primaries;
import dev.replicheck.runtime.internal.call.Outbox;
import dev.replicheck.runtime.internal.handover.HandoverPlanner;
import dev.replicheck.runtime.internal.handover.Handovers;
import dev.replicheck.runtime.internal.lease.Lease;
import dev.replicheck.runtime.internal.node.Alarm;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.save.Saver;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Draining;
import dev.replicheck.runtime.internal.wire.LinkMessage.Goodbye;
import dev.replicheck.runtime.internal.wire.Message;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How a worker leaves with nothing lost: by handing everything over, or by saving it.
 *
 * <p>Game code's actions that wait for a save, a call or an entity stay on this worker, and each may begin another. So it
 * stops taking new work, and waits in rounds, each for the actions that were open at its start, until none is left. The
 * rounds are counted, or a game that always has one open could never stop.
 */
final class Departure {
    private static final Logger LOG = LoggerFactory.getLogger(Departure.class);
    private static final long STEP_NANOS = Duration.ofMillis(50).toNanos();
    private static final int ROUNDS_OPEN_TO_WORKERS = 8;
    private static final int MOST_ROUNDS = 16;

    private enum State {
        STAYING,
        /** It hands its entities over, and goes on running them until then. */
        DRAINING,
        /** It lets handovers and actions end. It still runs workers' calls, so those that stop together answer each other. */
        FINISHING,
        /** It accepts no more writes, and waits for the store, the directory and the calls that it has made since. */
        SAVING,
        /** It has said goodbye, and waits for the coordinator to confirm. */
        LEAVING
    }

    private final NodeLoop loop;
    private final Lease lease;
    private final Primaries primaries;
    private final HandoverPlanner planner;
    private final Handovers handovers;
    private final Saver saver;
    private final Outbox outbox;
    private final Consumer<Message> coordinator;
    private final Backlog backlog;
    private final Alarm step;
    private State state = State.STAYING;
    private boolean handsOver;
    private @Nullable String obstacle;
    private int round;
    private long roundBeganAt;

    /** What else a worker waits for before it goes. */
    interface Backlog {
        /** Returns whether a restore may still bring an entity here. */
        boolean expectsMore();

        /** Returns whether an action of game code's that began by then still waits. */
        boolean hasActionBegunBy(long nanos);

        /** Returns whether a write, an outcome or a change to the directory has yet to get where it is going. */
        boolean owesMore();
    }

    Departure(
            NodeLoop loop,
            Lease lease,
            Primaries primaries,
            HandoverPlanner planner,
            Handovers handovers,
            Saver saver,
            Outbox outbox,
            Consumer<Message> coordinator,
            Backlog backlog) {
        this.loop = loop;
        this.lease = lease;
        this.primaries = primaries;
        this.planner = planner;
        this.handovers = handovers;
        this.saver = saver;
        this.outbox = outbox;
        this.coordinator = coordinator;
        this.backlog = backlog;
        step = new Alarm(loop, this::advance);
    }

    void drain() {
        if (state == State.STAYING) {
            handsOver = true;
            enter(State.DRAINING);
        }
    }

    void stop() {
        handsOver = false;
        if (state == State.STAYING || state == State.DRAINING) {
            roundBeganAt = loop.now();
            saver.saveAllSoon();
            enter(State.FINISHING);
        }
    }

    boolean isStaying() {
        return state == State.STAYING;
    }

    /** Returns whether ticks and timers have ended. */
    boolean isWindingDown() {
        return state != State.STAYING && state != State.DRAINING;
    }

    /** Returns whether a call is to be dropped, since it could begin what there is no time to finish. */
    boolean turnsAway(Caller caller, Caller self) {
        return state == State.FINISHING
                && (caller.player() || (round >= ROUNDS_OPEN_TO_WORKERS && !caller.equals(self)));
    }

    void resend() {
        if (state != State.STAYING) {
            coordinator.accept(state == State.LEAVING ? new Goodbye() : new Draining());
        }
    }

    /** Ends every epoch here and returns true if the worker was leaving anyway, so that it is now to halt. */
    boolean onRevoked() {
        if (state == State.STAYING) {
            return false;
        }
        if (state != State.LEAVING) {
            primaries.all().forEach(primaries::forfeit);
        }
        primaries.all().forEach(primaries::leave);

        return true;
    }

    @Nullable
    String pendingWork() {
        if (state == State.STAYING) {
            return null;
        }
        return handsOver && obstacle != null ? "its drain, since " + obstacle : "its departure";
    }

    private void enter(State next) {
        state = next;
        handovers.stopAccepting();
        resend();
        advance();
    }

    private void advance() {
        step.set(STEP_NANOS);
        // One of the last actions may spawn or load an entity, so a drain hands over until they have ended.
        if (handsOver && (state == State.DRAINING || state == State.FINISHING)) {
            handOverAll();
        }
        if (state == State.DRAINING && hasHandedOver() && outbox.size() == 0) {
            state = State.FINISHING;
            roundBeganAt = loop.now();
        }
        if (state == State.FINISHING && hasHandedOver() && haveActionsEnded()) {
            state = State.SAVING;
            if (lease.isValid()) {
                primaries.all().forEach(primary -> primary.replica().published().releaseThrottled());
            }
            lease.surrender();
            saver.saveAllSoon();
        }
        if (state == State.SAVING && saver.pendingWork() == null && !backlog.owesMore() && outbox.size() == 0) {
            loop.check(!lease.isValid(), "a worker says goodbye only once it has stopped writing", state);
            state = State.LEAVING;
            outbox.close();
            resend();
        }
    }

    /** A claim or a restore under way may still bring an entity here, which a drain must then hand on. */
    private boolean hasHandedOver() {
        return handovers.isIdle() && (!handsOver || (primaries.all().isEmpty() && !backlog.expectsMore()));
    }

    private boolean haveActionsEnded() {
        if (lease.hasWaitingTasks() && lease.hasEverBeenValid()) {
            return false;
        }
        if (!backlog.hasActionBegunBy(roundBeganAt)) {
            round++;
            roundBeganAt = loop.now();
        }
        boolean allEnded = !backlog.hasActionBegunBy(loop.now());
        if (!allEnded && round >= MOST_ROUNDS) {
            LOG.warn(
                    "{} leaves with actions that will not run: each has begun another, {} deep",
                    loop.name(),
                    MOST_ROUNDS);
        }
        return allEnded || round >= MOST_ROUNDS;
    }

    private void handOverAll() {
        String found = planner.evacuate(primaries.all());
        if (found != null && !found.equals(obstacle)) {
            LOG.warn("The drain of {} waits: {}", loop.name(), found);
        }
        obstacle = found;
    }
}

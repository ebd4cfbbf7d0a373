package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.internal.node.Alarm;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Draining;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Member;
import dev.replicheck.runtime.internal.wire.LinkMessage.Goodbye;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How a worker leaves with nothing lost: by handing everything over, or by saving it. */
final class Departure {
    private static final Logger LOG = LoggerFactory.getLogger(Departure.class);
    private static final long STEP_NANOS = Duration.ofMillis(50).toNanos();

    private enum State {
        STAYING,
        /** It hands its entities over, and goes on running them until then. */
        DRAINING,
        /** It lets the handovers under way end. */
        FINISHING,
        /** It accepts no more writes, and waits for the store and the directory. */
        SAVING,
        /** It has said goodbye, and waits for the coordinator to confirm. */
        LEAVING
    }

    private final Worker worker;
    private final Alarm step;
    private State state = State.STAYING;
    private @Nullable String obstacle;

    Departure(Worker worker) {
        this.worker = worker;
        step = new Alarm(worker.loop(), this::advance);
    }

    boolean acceptsEntities() {
        return state == State.STAYING;
    }

    void drain() {
        if (state == State.STAYING) {
            enter(State.DRAINING);
        }
    }

    void stop() {
        if (state == State.STAYING || state == State.DRAINING) {
            enter(State.FINISHING);
        }
    }

    void resend() {
        if (state != State.STAYING) {
            worker.coordinator.send(state == State.LEAVING ? new Goodbye() : new Draining());
        }
    }

    /** Returns whether the worker has halted, which one that was leaving anyway does. */
    boolean onRevoked() {
        if (state == State.STAYING) {
            return false;
        }
        if (state != State.LEAVING) {
            worker.primaries.all().forEach(worker.primaries::forfeit);
        }
        worker.primaries.all().forEach(primary -> worker.primaries.leave(primary, CopyProbe.Loss.STOP));
        worker.node.replicas().forEach(Replica::destroy);
        worker.loop().event(worker::halt);
        return true;
    }

    @Nullable
    String pendingWork() {
        if (state == State.STAYING) {
            return null;
        }
        return state == State.DRAINING && obstacle != null ? "its drain, since " + obstacle : "its departure";
    }

    private void enter(State next) {
        state = next;
        resend();
        advance();
    }

    private void advance() {
        step.set(STEP_NANOS);
        if (state == State.DRAINING) {
            handOverAll();
            // A claim under way may still bring an entity here, which must then be handed on.
            if (worker.primaries.all().isEmpty()
                    && worker.handovers.isIdle()
                    && worker.restorer.isIdle()
                    && worker.node.outbox().pendingWork() == null) {
                state = State.FINISHING;
            }
        }
        if (state == State.FINISHING && worker.handovers.isIdle()) {
            state = State.SAVING;
            if (worker.lease.isValid()) {
                worker.primaries
                        .all()
                        .forEach(primary -> primary.replica.outflow().releaseThrottled());
            }
            worker.lease.surrender();
            worker.saver.saveAllSoon();
        }
        if (state == State.SAVING
                && worker.primaries.pendingWork() == null
                && worker.calls.pendingWork() == null
                && worker.saver.pendingWork() == null
                && worker.registrar.pendingWork() == null) {
            state = State.LEAVING;
            resend();
        }
    }

    private void handOverAll() {
        Placement placement = worker.membership.placement();
        List<Member> others = placement.active().stream()
                .filter(member -> !member.name().equals(worker.node.name()))
                .toList();
        List<String> stuck = new ArrayList<>();
        for (Primary primary : worker.primaries.all()) {
            String chunk = primary.replica.hooks().unmigratableChunk();
            if (chunk != null || others.isEmpty()) {
                stuck.add("'" + primary.replica.name() + "' cannot migrate ("
                        + (chunk != null ? chunk + " refuses" : "no other worker accepts entities") + ")");
            } else if (!primary.isFrozen()) {
                String successor = placement.successor(worker.node.name(), primary.replica.position());
                int spread = Math.floorMod(primary.id().value(), others.size());
                worker.handovers.request(
                        primary,
                        successor != null ? successor : others.get(spread).name());
            }
        }
        String found = stuck.isEmpty() ? null : String.join(", ", stuck);
        if (found != null && !found.equals(obstacle)) {
            LOG.warn("The drain of {} waits: {}", worker.node.name(), found);
        }
        obstacle = found;
    }
}

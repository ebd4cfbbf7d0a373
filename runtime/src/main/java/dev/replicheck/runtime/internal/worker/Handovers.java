package dev.replicheck.runtime.internal.worker;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.node.Alarm;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.state.ChunkHooks;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.wire.Blueprint;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Claim;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Ruling;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.HandoverState;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.StateMessage.Transfer;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Both ends of a handover. The old worker freezes and ships the state; the new one claims the next epoch; if no ruling
 * comes in time the old one claims it too. The coordinator lets exactly one win, and neither writes until it knows.
 */
final class Handovers {
    private static final Logger LOG = LoggerFactory.getLogger(Handovers.class);
    private static final long TIMEOUT_NANOS = Duration.ofSeconds(2).toNanos();
    private static final long RECHECK_NANOS = Duration.ofMillis(250).toNanos();
    private static final int MAX_PER_TICK = 64;

    private enum State {
        /** The old worker has shipped the state, and leaves the claim to the new one for now. */
        SHIPPED,
        /** This worker has claimed, and waits for the ruling. */
        CLAIMED,
        /** This worker has won, and takes over as soon as its lease is valid. */
        WON
    }

    /** One transfer, at either end. */
    private final class Attempt {
        final Transfer transfer;
        final EntityVersion frozen;
        final EntityId id;
        final Alarm timeout = new Alarm(worker.loop(), () -> claim(this));
        State state = State.SHIPPED;

        Attempt(Transfer transfer) {
            this.transfer = transfer;
            frozen = transfer.state().envelope().version();
            id = transfer.state().envelope().id();
        }

        String name() {
            return Blueprint.decode(transfer.state().blueprint()).name();
        }
    }

    /** A wish to move an entity. One that follows from the entity's position ends when that changes back. */
    private record Request(String target, boolean byPosition) {}

    private final Worker worker;
    private final Map<Primary, Request> requests = new LinkedHashMap<>();
    private final Map<EntityId, Attempt> attempts = new LinkedHashMap<>();
    // Entities in another worker's containers that could not migrate. Nothing announces when they can, so they are
    // asked.
    private final Set<Primary> heldBack = new LinkedHashSet<>();
    private final Alarm recheck;

    Handovers(Worker worker) {
        this.worker = worker;
        recheck = new Alarm(worker.loop(), this::recheckHeldBack);
    }

    void request(Primary primary, String target) {
        if (target.equals(worker.node.name())) {
            requests.remove(primary);
        } else {
            requests.put(primary, new Request(target, false));
            worker.node.ticker().request();
        }
    }

    /** Asks for a handover if the entity is well inside another worker's containers. */
    void followPosition(Primary primary) {
        Request known = requests.get(primary);
        if (primary.isFrozen() || (known != null && !known.byPosition())) {
            return;
        }
        String successor = worker.membership.placement().successor(worker.node.name(), primary.replica.position());
        if (successor == null) {
            requests.remove(primary);
        } else {
            requests.put(primary, new Request(successor, true));
            worker.node.ticker().request();
        }
    }

    void freezeRequested(long tick) {
        if (requests.isEmpty()) {
            return;
        }
        int started = 0;
        for (Primary primary : List.copyOf(requests.keySet())) {
            Request request = requests.get(primary);
            Peer peer = request == null ? null : worker.publisher.peerOf(request.target());
            if (request == null || !worker.membership.placement().accepts(request.target())) {
                requests.remove(primary);
            } else if (peer != null && primary.registered && !peer.isCongested() && started < MAX_PER_TICK) {
                started++;
                requests.remove(primary);
                worker.node.guard(
                        "the handover of '" + primary.replica.name() + "'", () -> freeze(primary, request, peer, tick));
            }
        }
        if (!requests.isEmpty()) {
            worker.node.ticker().request();
        }
    }

    void onTransfer(Transfer transfer, int sender) {
        Attempt attempt = new Attempt(transfer);
        EntityVersion held = worker.node.versionOf(attempt.id);
        Attempt known = attempts.get(attempt.id);
        if ((held != null && held.isAfter(attempt.frozen))
                || (known != null && !attempt.frozen.isAfter(known.frozen))
                || worker.upstream.floors().blocks(attempt.id, attempt.frozen)) {
            return;
        }
        // Unclaimed, the entity goes back to its sender after the time-out.
        if (worker.departure.acceptsEntities() && worker.lease.isValid()) {
            if (yieldTo(attempt.id, sender)) {
                worker.upstream.expect(attempt.id, sender);
            }
            attempts.put(attempt.id, attempt);
            claim(attempt);
            worker.moment(Moments.HANDOVER_RECEIVED, attempt.name());
        }
    }

    void onRuling(Ruling ruling) {
        Attempt attempt = attempts.get(ruling.id());
        if (attempt == null || attempt.frozen.epoch() != ruling.claimed() || attempt.state == State.WON) {
            return;
        }
        attempt.timeout.cancel();
        // A restore can also bring the next epoch to this worker, but on a new line.
        if (ruling.worker() == worker.membership.incarnation()
                && ruling.epoch() == ruling.claimed() + 1
                && ruling.line() == attempt.frozen.line()) {
            attempt.state = State.WON;
            worker.lease.whenValid(() -> takeOver(attempt));
            return;
        }
        attempts.remove(attempt.id);
        // A ruling can be so late that the entity has been restored here since, and that authority stands.
        if (attempt.frozen.equals(worker.node.versionOf(attempt.id)) && yieldTo(attempt.id, ruling.worker())) {
            worker.upstream.expect(attempt.id, ruling.worker());
        }
        worker.calls.release(attempt.id);
    }

    /** Ends this worker's authority over an entity that has a later epoch elsewhere, and returns whether it had any. */
    boolean yieldTo(EntityId id, int successor) {
        Primary primary = worker.primaries.get(id);
        if (primary == null) {
            return false;
        }
        if (primary.isFrozen()) {
            Attempt attempt = attempts.remove(id);
            if (attempt != null) {
                attempt.timeout.cancel();
            }
            worker.publisher.release(id, primary.replica.version().epoch(), successor);
            worker.primaries.leave(primary, CopyProbe.Loss.HANDOVER);
        } else {
            worker.primaries.forfeit(primary);
        }
        return true;
    }

    boolean isUnderWay(EntityId id) {
        return attempts.containsKey(id);
    }

    boolean isIdle() {
        return attempts.isEmpty();
    }

    void forget(Primary primary) {
        requests.remove(primary);
        heldBack.remove(primary);
    }

    void resendClaims() {
        for (Attempt attempt : attempts.values()) {
            if (attempt.state == State.CLAIMED) {
                claim(attempt);
            }
        }
    }

    void clear() {
        attempts.values().forEach(attempt -> attempt.timeout.cancel());
        attempts.clear();
    }

    @Nullable
    String pendingWork() {
        if (!attempts.isEmpty()) {
            return "the coordinator's ruling on the handover of '"
                    + attempts.values().iterator().next().name() + "'";
        }
        for (Map.Entry<Primary, Request> request : requests.entrySet()) {
            return "a way to hand '" + request.getKey().replica.name() + "' to "
                    + request.getValue().target();
        }
        return null;
    }

    private void recheckHeldBack() {
        List<Primary> due = List.copyOf(heldBack);
        heldBack.clear();
        due.forEach(this::followPosition);
    }

    private void freeze(Primary primary, Request request, Peer target, long tick) {
        Replica replica = primary.replica;
        String refusing = primary.canWrite() ? replica.hooks().unmigratableChunk() : null;
        if (!primary.canWrite() || refusing != null) {
            if (request.byPosition()) {
                heldBack.add(primary);
                recheck.set(RECHECK_NANOS);
            } else if (refusing != null) {
                LOG.warn(
                        "'{}' is not handed over to {}: its chunk {} is no longer migratable",
                        replica.name(),
                        request.target(),
                        refusing);
            }
            return;
        }
        List<byte[]> chunkStates = replica.hooks().writeHandoverState();
        replica.outflow().releaseThrottled();
        if (!primary.canWrite()) {
            return;
        }
        worker.primaries.publish(primary, tick, true);
        worker.players.noteOwner(primary);
        boolean unsaved = worker.saver.saveNow(primary);
        Attempt attempt = new Attempt(new Transfer(
                replica.outflow().snapshotWithRecentEvents(),
                new HandoverState(
                        chunkStates,
                        primary.calls.pack(tick, worker.node.game()),
                        unsaved,
                        primary.undeclared,
                        primary.ownerSession,
                        request.byPosition(),
                        tick)));
        primary.freeze();
        attempts.put(primary.id(), attempt);
        attempt.timeout.set(TIMEOUT_NANOS);
        target.send(attempt.transfer);
        worker.moment(Moments.HANDOVER_FREEZE, replica.name());
        replica.hooks().run("onLostAuthority", ChunkHooks::lostAuthority);
    }

    private void claim(Attempt attempt) {
        attempt.state = State.CLAIMED;
        worker.coordinator.send(new Claim(attempt.id, attempt.frozen.line(), attempt.frozen.epoch()));
    }

    private void takeOver(Attempt attempt) {
        EntityVersion held = worker.node.versionOf(attempt.id);
        if (!attempts.remove(attempt.id, attempt) || (held != null && held.isAfter(attempt.frozen))) {
            return;
        }
        Snapshot state = attempt.transfer.state();
        HandoverState baggage = attempt.transfer.handover();
        Primary previous = worker.primaries.get(attempt.id);
        if (previous != null) {
            worker.primaries.leave(previous, CopyProbe.Loss.HANDOVER);
        }
        if (!attempt.frozen.equals(held)) {
            worker.node.apply(state);
        }
        worker.node.ticker().observe(baggage.tick() + 1);
        Replica replica = requireNonNull(worker.node.replica(attempt.id), "The entity could not be activated here");
        Primary primary = new Primary(worker, replica, new CallTable(baggage.calls()), baggage.undeclared());
        primary.registered = true;
        primary.sessionOwner = replica.owner();
        primary.ownerSession = baggage.ownerSession();
        primary.placedAt = baggage.byPosition() ? null : replica.position();
        replica.outflow().inherit(state.events());
        worker.primaries.enter(primary, attempt.frozen.line(), attempt.frozen.epoch() + 1);
        if (baggage.unsaved()) {
            worker.saver.onChanged(primary);
        }
        worker.moment(Moments.HANDOVER_WON, replica.name());
        replica.hooks().readHandoverState(baggage.chunkStates());
        replica.hooks().run("onGainedAuthority", ChunkHooks::gainedAuthority);
        worker.calls.release(attempt.id);
        worker.node.outbox().resend(attempt.id);
        worker.players.review(primary);
    }
}

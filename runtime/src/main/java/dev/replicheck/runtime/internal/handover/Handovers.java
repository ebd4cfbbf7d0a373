package dev.replicheck.runtime.internal.handover;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.authority.Primaries;
import dev.replicheck.runtime.internal.authority.Primary;
import dev.replicheck.runtime.internal.copies.Copies;
import dev.replicheck.runtime.internal.lease.Lease;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.node.Alarm;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.Ticker;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.publish.Publisher;
import dev.replicheck.runtime.internal.save.Saver;
import dev.replicheck.runtime.internal.schema.Declaration;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.subscribe.Upstream;
import dev.replicheck.runtime.internal.wire.Blueprint;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Claim;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Ruling;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.HandoverState;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.StateMessage.Transfer;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Both ends of a handover, which moves authority with no write lost and never two writers.
 *
 * <ol>
 *   <li>The old worker publishes what is left of its epoch, starts a save, freezes, and ships the state to the new one.
 *   <li>The new worker claims the next epoch from the coordinator. If no ruling comes, and the new worker has
 *       stopped reading towards the transfer's end, the old one claims it too: either may be lost.
 *   <li>The coordinator grants the epoch to the first claim, stores that, and answers every claim with the entity's row.
 *   <li>The winner, old or new, takes over from the shipped state. The loser keeps a ghost.
 * </ol>
 *
 * <p>Nobody writes between the freeze and the ruling, and both claimants hold the same state, so it does not matter who
 * wins. An epoch has one transfer at most. The entity and the epoch therefore name it, and a claim can be repeated on any
 * new connection. The winner's first publication can overtake the ruling, and tells the loser just as well: see {@link
 * #yieldTo}.
 *
 * <p>That first publication can also overtake the old worker's last. So a transfer carries the RPCs that the entity sent
 * in the last 10 s, up to 256 KiB, and the new epoch offers them again; receivers drop those that they have had. The
 * winner's tick count catches up with the freeze's, so an entity's tick never goes back.
 */
public final class Handovers {
    static final long TIMEOUT_NANOS = Duration.ofSeconds(2).toNanos();
    // A long transfer is bound to meet a stall, and all of it would go again. So it waits as long as its connection
    // does.
    private static final long LONG_TIMEOUT_NANOS = Duration.ofSeconds(6).toNanos();

    /** Hears how each transfer ends for this worker. */
    public interface Listener {
        /** The winner's hooks have run. They may have despawned the entity. */
        void onWon(Primary primary);

        void onLost(EntityId id);

        /** Sends what the new worker must have first. The old one's last hooks have run. */
        default void beforeTransfer(Peer target) {}

        /** Returns the number of the last change to the sessions that game code has heard here. */
        default long newsHeard() {
            return 0;
        }
    }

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
        final Alarm timeout = new Alarm(loop, this::onTimeout);
        State state = State.SHIPPED;
        private @Nullable Peer target;
        private long end;
        private long limit;

        Attempt(Transfer transfer) {
            this.transfer = transfer;
            frozen = transfer.state().envelope().version();
            id = transfer.state().envelope().id();
        }

        /** Counts the time-out from the target's last receipt for a part of what it must read, so that it measures silence. */
        void awaitClaimOf(Peer newWorker) {
            target = newWorker;
            end = target.bytesSent();
            limit = target.isWritable() ? TIMEOUT_NANOS : LONG_TIMEOUT_NANOS;
            timeout.set(limit);
        }

        void onTimeout() {
            long left =
                    requireNonNull(target).bytesAcknowledged() < end ? target.acknowledgedAt() + limit - loop.now() : 0;
            if (left > 0) {
                timeout.set(left);
            } else {
                claim(this);
            }
        }

        String name() {
            return Blueprint.nameIn(transfer.state().blueprint());
        }
    }

    private final NodeLoop loop;
    private final Ticker ticker;
    private final Lease lease;
    private final Copies copies;
    private final Primaries primaries;
    private final Publisher publisher;
    private final Saver saver;
    private final Upstream upstream;
    private final Consumer<Message> coordinator;
    private final Listener listener;
    private final Map<EntityId, Attempt> attempts = new LinkedHashMap<>();
    private boolean accepting = true;

    public Handovers(
            NodeLoop loop,
            Ticker ticker,
            Lease lease,
            Copies copies,
            Primaries primaries,
            Publisher publisher,
            Saver saver,
            Upstream upstream,
            Consumer<Message> coordinator,
            Listener listener) {
        this.loop = loop;
        this.ticker = ticker;
        this.lease = lease;
        this.copies = copies;
        this.primaries = primaries;
        this.publisher = publisher;
        this.saver = saver;
        this.upstream = upstream;
        this.coordinator = coordinator;
        this.listener = listener;
    }

    /** Freezes a primary and ships it, unless its own hooks despawn it first. It throws what they throw. */
    void ship(Primary primary, Peer target) {
        Replica replica = primary.replica();
        List<byte[]> chunkStates = replica.hooks().writeHandoverState();
        replica.published().releaseThrottled();
        if (!primary.canWrite()) {
            return;
        }
        publisher.publishLast(primary);
        boolean unsaved = saver.saveNow(primary);
        Attempt attempt = new Attempt(new Transfer(
                replica.published().snapshotWithRecentEvents(),
                new HandoverState(
                        chunkStates,
                        primary.packCalls(loop.now()),
                        replica.published().eventNanosLeft(),
                        unsaved,
                        primary.undeclared(),
                        primary.ownerSession(),
                        primary.deadline() == 0 ? 0 : Math.max(1, primary.deadline() - loop.now()),
                        Objects.requireNonNullElse(primary.placedOn(), ""),
                        FormerDeclarations.toShip(primary.formerDeclarations(), loop.now()),
                        ticker.current(),
                        primary.heard().withNews(listener.newsHeard()))));
        primaries.freeze(primary);
        loop.check(!replica.canWrite(), "an entity is frozen before it is shipped", attempt.id);
        attempts.put(attempt.id, attempt);
        replica.hooks().lostAuthority();
        listener.beforeTransfer(target);
        target.send(attempt.transfer);
        attempt.awaitClaimOf(target);
        loop.probe().moment(Moments.HANDOVER_FREEZE, replica.name());
    }

    public void onTransfer(Transfer transfer, int sender) {
        Attempt attempt = new Attempt(transfer);
        Attempt known = attempts.get(attempt.id);
        boolean stale = isOvertaken(attempt)
                || (known != null && !attempt.frozen.isAfter(known.frozen))
                || upstream.tombstones().blocks(attempt.id, attempt.frozen);
        // Unclaimed, the entity goes back to its sender after the time-out.
        if (!stale && accepting && lease.isValid()) {
            String name = attempt.name();
            follow(attempt.id, sender);
            attempts.put(attempt.id, attempt);
            claim(attempt);
            loop.probe().moment(Moments.HANDOVER_RECEIVED, name);
        }
    }

    public void onRuling(Ruling ruling) {
        Attempt attempt = attempts.get(ruling.id());
        if (attempt == null || attempt.frozen.epoch() != ruling.claimed() || attempt.state == State.WON) {
            return;
        }
        attempt.timeout.cancel();
        // A restore can also bring the next epoch to this worker, but on a new line.
        if (ruling.worker() == lease.incarnation()
                && ruling.epoch() == ruling.claimed() + 1
                && ruling.line() == attempt.frozen.line()) {
            attempt.state = State.WON;
            lease.whenValid(() -> takeOver(attempt));
            return;
        }
        attempts.remove(attempt.id);
        // A ruling can be so late that the entity has been restored here since, and that authority stands.
        if (attempt.frozen.equals(copies.versionOf(attempt.id))) {
            follow(attempt.id, ruling.worker());
        }
        listener.onLost(attempt.id);
    }

    /** Ends this worker's authority over an entity that has a later epoch elsewhere, and returns whether it had any. */
    public boolean yieldTo(EntityId id, int successor) {
        Primary primary = primaries.get(id);
        if (primary == null) {
            return false;
        }
        if (primary.isLive()) {
            primaries.forfeit(primary);
            return true;
        }
        Attempt attempt = attempts.remove(id);
        if (attempt != null) {
            attempt.timeout.cancel();
        }
        publisher.release(id, primary.replica().version().epoch(), successor);
        primaries.leave(primary);
        return true;
    }

    /** Claims no more of the entities that others ship here. */
    public void stopAccepting() {
        accepting = false;
    }

    public boolean isUnderWay(EntityId id) {
        return attempts.containsKey(id);
    }

    public boolean isIdle() {
        return attempts.isEmpty();
    }

    public void resendClaims() {
        for (Attempt attempt : attempts.values()) {
            if (attempt.state == State.CLAIMED) {
                claim(attempt);
            }
        }
    }

    public void clear() {
        attempts.values().forEach(attempt -> attempt.timeout.cancel());
        attempts.clear();
    }

    public @Nullable String pendingWork() {
        return isIdle()
                ? null
                : "the coordinator's ruling on the handover of '"
                        + attempts.values().iterator().next().name() + "'";
    }

    private void follow(EntityId id, int successor) {
        if (yieldTo(id, successor)) {
            upstream.expect(id, successor);
        }
    }

    private boolean isOvertaken(Attempt attempt) {
        EntityVersion held = copies.versionOf(attempt.id);
        return held != null && held.isAfter(attempt.frozen);
    }

    private void claim(Attempt attempt) {
        loop.check(attempt.state != State.WON, "an epoch that is won is not claimed again", attempt.id);
        attempt.state = State.CLAIMED;
        coordinator.accept(new Claim(attempt.id, attempt.frozen.line(), attempt.frozen.epoch()));
    }

    private void takeOver(Attempt attempt) {
        if (!attempts.remove(attempt.id, attempt) || isOvertaken(attempt)) {
            return;
        }
        loop.check(attempt.state == State.WON && lease.isValid(), "only a winner with a lease takes over", attempt.id);
        Snapshot state = attempt.transfer.state();
        HandoverState carried = attempt.transfer.handover();
        Primary previous = primaries.get(attempt.id);
        if (previous != null) {
            primaries.leave(previous);
        }
        if (!attempt.frozen.equals(copies.versionOf(attempt.id))) {
            copies.apply(state);
        }
        ticker.observe(carried.tick() + 1);
        Replica replica = requireNonNull(copies.get(attempt.id), "The entity could not be activated here");
        loop.check(attempt.frozen.equals(replica.version()), "the winner starts from the frozen state", attempt.id);
        replica.published().inherit(state.events(), carried.eventNanosLeft());
        List<Declaration> replaced = replica.dialect().spoken();
        Primary primary = primaries.succeed(replica, carried);
        primary.setFormerDeclarations(FormerDeclarations.takeOver(
                carried.former(),
                replaced,
                replica.dialect().spoken(),
                copies.factory().catalogue(),
                loop.now()));
        if (carried.unsaved() || (replica.isPersistent() && replica.dialect().gainedSavedField())) {
            saver.onChanged(primary);
        }
        loop.probe().moment(Moments.HANDOVER_WON, replica.name());
        replica.hooks().readHandoverState(carried.chunkStates());
        replica.hooks().gainedAuthority();
        listener.onWon(primary);
    }
}

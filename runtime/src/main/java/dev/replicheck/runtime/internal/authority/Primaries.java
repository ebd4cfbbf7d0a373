package dev.replicheck.runtime.internal.authority;

import dev.replicheck.runtime.PendingSave;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.authority.Primary.State;
import dev.replicheck.runtime.internal.lease.Lease;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.Ticker;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.wire.CallMessage.Notice;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Recorded;
import dev.replicheck.runtime.internal.wire.HandoverState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The entities that a worker is the authority of. Every epoch begins, freezes and ends here. */
public final class Primaries {
    /** The protocols that are built on a primary. */
    public interface Listener {
        /** Hears that an epoch has begun. No hook has run yet. */
        void onEntered(Primary primary);

        /** Hears that there is something to publish, and whether it must be saved too. */
        void onChanged(Primary primary, boolean persisted);

        /** Publishes the writes and RPCs so far, ahead of the tick's end. */
        void publishNow(Primary primary);

        /** Sends an unreliable RPC. */
        void onNotice(Notice notice);

        PendingSave whenSaved(Primary primary);

        /** Hears that an epoch is ending here. If it is {@code dropped}, nothing more is to be sent of it. */
        void onLeft(Primary primary, boolean dropped);
    }

    private final NodeLoop loop;
    private final Ticker ticker;
    private final Lease lease;
    private final Registrar registrar;
    private final Listener listener;
    private final Map<EntityId, Primary> primaries = new LinkedHashMap<>();
    private final Set<Primary> ticking = new LinkedHashSet<>();
    private final Duration tickPeriod;
    // A copy, since hooks spawn and despawn. It lasts until they do.
    private Primary @Nullable [] tickOrder;

    public Primaries(NodeLoop loop, Ticker ticker, Lease lease, Registrar registrar, Listener listener) {
        this.loop = loop;
        this.ticker = ticker;
        this.lease = lease;
        this.registrar = registrar;
        this.listener = listener;
        tickPeriod = Duration.ofNanos(ticker.periodNanos());
    }

    public @Nullable Primary get(EntityId id) {
        return primaries.get(id);
    }

    public List<Primary> all() {
        return new ArrayList<>(primaries.values());
    }

    /** Makes a loading replica the primary of a line that begins here: at a spawn or a restore. */
    public Primary begin(Replica replica, int line, int epoch, byte[] undeclared) {
        Primary primary = new Primary(replica, undeclared, lease, listener);
        enter(primary, line, epoch);
        registrar.register(
                replica.id(),
                replica.version(),
                replica.isPersistent() || replica.id().isStatic());
        return primary;
    }

    /** Makes a proxy that holds the frozen state of a handover the primary of the next epoch. */
    public Primary succeed(Replica replica, HandoverState carried) {
        Primary primary = new Primary(replica, carried.undeclared(), lease, listener);
        primary.enter(State.REGISTERED);
        primary.inheritCalls(carried.calls(), loop.now());
        if (carried.deadline() != 0) {
            primary.setDeadline(loop.now() + carried.deadline());
        } else {
            primary.setOwnerSession(carried.ownerSession());
        }
        primary.placeOn(carried.placedOn().isEmpty() ? null : carried.placedOn());
        primary.setHeard(carried.heard());
        enter(primary, replica.version().line(), replica.version().epoch() + 1);
        return primary;
    }

    public void onRecorded(Recorded recorded) {
        registrar.onRecorded(recorded);
        Primary primary = primaries.get(recorded.id());
        if (primary != null
                && primary.state() == State.UNREGISTERED
                && !recorded.removal()
                && primary.replica().version().epoch() == recorded.epoch()) {
            primary.enter(State.REGISTERED);
            ticker.request();
        }
    }

    public void freeze(Primary primary) {
        loop.check(primary.state() == State.REGISTERED, "only a registered primary freezes", primary.id());
        primary.enter(State.FROZEN);
        primary.replica().loseAuthority();
    }

    /** Ends an epoch here, and leaves the copy as a proxy. */
    public void leave(Primary primary) {
        end(primary, false);
    }

    /** Is {@link #leave}, except that those who hold the entity are never told anything more of it. */
    public void drop(Primary primary) {
        end(primary, true);
    }

    /** Drops an entity that this worker has lost without a handover, with whatever it had not published. */
    public void forfeit(Primary primary) {
        drop(primary);
        primary.replica().destroy();
    }

    public void runTickHooks() {
        if (!ticking.isEmpty()) {
            tickOrder = tickOrder != null ? tickOrder : ticking.toArray(new Primary[0]);
            for (Primary primary : tickOrder) {
                primary.replica().hooks().tick(tickPeriod);
            }
            ticker.request();
        }
    }

    private void enter(Primary primary, int line, int epoch) {
        loop.check(!primaries.containsKey(primary.id()), "a worker has one epoch of an entity at a time", primary.id());
        primaries.put(primary.id(), primary);
        primary.replica().gainAuthority(primary, line, epoch);
        if (primary.replica().hooks().ticks()) {
            ticking.add(primary);
            tickOrder = null;
        }
        listener.onEntered(primary);
    }

    private void end(Primary primary, boolean dropped) {
        boolean wasLive = primary.isLive();
        primaries.remove(primary.id(), primary);
        ticking.remove(primary);
        tickOrder = null;
        listener.onLeft(primary, dropped);
        primary.enter(State.ENDED);
        if (wasLive) {
            primary.replica().loseAuthority();
        }
    }
}

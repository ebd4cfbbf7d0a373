package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.PendingSave;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.state.Authority;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.wire.CallMessage.Notice;
import dev.replicheck.runtime.math.Vec3;
import org.jspecify.annotations.Nullable;

/** One epoch of a worker's authority over an entity, with what the worker's parts keep about it. */
final class Primary implements Authority {
    final Replica replica;
    final CallTable calls;
    final SampleSchedule samples = new SampleSchedule();
    /** The saved fields that the code does not declare. */
    final byte[] undeclared;
    /** Whether the directory has stored this epoch. Until then the entity is neither saved nor handed over. */
    boolean registered;
    /** The owner for whom {@link #ownerSession} was noted. */
    @Nullable
    String sessionOwner;

    long ownerSession;
    /** Where the entity was when a call, rather than its position, put it on this worker. */
    @Nullable
    Vec3 placedAt;

    private final Worker worker;
    private boolean frozen;
    private boolean ended;

    Primary(Worker worker, Replica replica, CallTable calls, byte[] undeclared) {
        this.worker = worker;
        this.replica = replica;
        this.calls = calls;
        this.undeclared = undeclared;
    }

    EntityId id() {
        return replica.id();
    }

    boolean isFrozen() {
        return frozen;
    }

    void freeze() {
        frozen = true;
        replica.loseAuthority(CopyProbe.Loss.HANDOVER);
    }

    /** Ends the epoch here, and returns whether the copy was still the authority. */
    boolean end(CopyProbe.Loss cause) {
        boolean wasAuthority = !frozen && !ended;
        ended = true;
        if (wasAuthority) {
            replica.loseAuthority(cause);
        }
        return wasAuthority;
    }

    @Override
    public boolean canWrite() {
        return !frozen && !ended && worker.lease.isValid();
    }

    @Override
    public void changed(boolean persisted) {
        worker.primaries.onChanged(this);
        if (persisted) {
            worker.saver.onChanged(this);
        }
    }

    @Override
    public void notice(Notice notice) {
        worker.publisher.sendUnreliably(id(), notice, notice.toGhosts());
    }

    @Override
    public PendingSave whenSaved() {
        replica.outflow().releaseThrottled();
        return worker.saver.whenSaved(this);
    }
}

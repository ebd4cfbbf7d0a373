package dev.replicheck.runtime.internal.authority;

import dev.replicheck.runtime.PendingSave;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.lease.Lease;
import dev.replicheck.runtime.internal.record.CallsSection;
import dev.replicheck.runtime.internal.state.Authority;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.wire.CallHistory;
import dev.replicheck.runtime.internal.wire.CallMessage.Notice;
import dev.replicheck.runtime.internal.wire.HandoverState;
import dev.replicheck.runtime.internal.wire.HandoverState.Heard;
import dev.replicheck.runtime.math.Vec3;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One epoch of a worker's authority over an entity, with all that a handover carries beside the replicated state. */
public final class Primary implements Authority {
    /** An epoch passes through these in order, and may skip any. */
    public enum State {
        /** It writes, but the directory has not stored its epoch, so it is neither saved nor handed over. */
        UNREGISTERED,
        REGISTERED,
        /** It has been shipped for a handover or is being unloaded, and writes no more. */
        FROZEN,
        ENDED
    }

    private final Replica replica;
    private final EntityId id;
    private byte[] undeclared;
    private final Lease lease;
    private final Primaries.Listener listener;
    private final CallTable calls = new CallTable();
    private final CallRates rates = new CallRates();
    private final SentCalls sentCalls = new SentCalls();
    private final KeptAnswers keptAnswers = new KeptAnswers();
    private State state = State.UNREGISTERED;
    private @Nullable String sessionOwner;
    private long ownerSession;
    private long deadline;
    private boolean neverSaved;
    private boolean markedForUnloading;
    private List<HandoverState.FormerDeclaration> former = List.of();
    private @Nullable String placedOn;
    private @Nullable Vec3 placedAt;
    private Heard heard = Heard.NOTHING;

    Primary(Replica replica, byte[] undeclared, Lease lease, Primaries.Listener listener) {
        this.replica = replica;
        id = replica.id();
        this.undeclared = undeclared;
        this.lease = lease;
        this.listener = listener;
    }

    public EntityId id() {
        return id;
    }

    public Replica replica() {
        return replica;
    }

    public State state() {
        return state;
    }

    /** Returns whether it is neither frozen nor ended, whatever the lease says. */
    public boolean isLive() {
        return state == State.REGISTERED || state == State.UNREGISTERED;
    }

    public CallTable calls() {
        return calls;
    }

    public CallRates rates() {
        return rates;
    }

    public SentCalls sentCalls() {
        return sentCalls;
    }

    public KeptAnswers keptAnswers() {
        return keptAnswers;
    }

    public CallHistory packCalls(long now) {
        return new CallHistory(calls.pack(now), rates.pack(now), packDurableCalls());
    }

    public byte[] packDurableCalls() {
        return new CallsSection(replica.isDespawning(), sentCalls.pack(), keptAnswers.pack()).encode();
    }

    public void inheritDurableCalls(CallsSection section) {
        replica.setDespawning(section.despawning());
        section.sent().forEach(sentCalls::add);
        section.answers().forEach(kept -> keptAnswers.keep(kept.sender(), kept.number(), kept.answer()));
    }

    /** Returns the sections of its record that a replica has no place for, as an encoded record; or nothing. */
    public byte[] undeclared() {
        return undeclared;
    }

    public void setUndeclared(byte[] sections) {
        undeclared = sections;
    }

    /** Returns the session in which the present owner has had the entity, or 0 if none has been noted. */
    public long ownerSession() {
        return hasNewOwner() ? 0 : ownerSession;
    }

    /** Returns whether the owner has changed since a session or a deadline was last noted. */
    public boolean hasNewOwner() {
        return !Objects.equals(sessionOwner, replica.owner());
    }

    public void setOwnerSession(long session) {
        sessionOwner = replica.owner();
        ownerSession = session;
        deadline = 0;
    }

    /** Returns when, on this worker's clock, the entity goes unless its present owner has a session by then; or 0. */
    public long deadline() {
        return deadline == 0 || hasNewOwner() ? 0 : deadline;
    }

    public void setDeadline(long nanos) {
        setOwnerSession(0);
        deadline = nanos;
    }

    /** Returns whether it is a new keyed entity of which the store has no record yet. */
    public boolean isNeverSaved() {
        return neverSaved;
    }

    public void setNeverSaved(boolean never) {
        neverSaved = never;
    }

    public boolean isMarkedForUnloading() {
        return markedForUnloading;
    }

    public void markForUnloading() {
        markedForUnloading = true;
    }

    /** Returns whether a handover has to wait. */
    public boolean mustStay() {
        return state == State.UNREGISTERED || neverSaved || markedForUnloading;
    }

    public Heard heard() {
        return heard;
    }

    public void setHeard(Heard told) {
        heard = told;
    }

    /** Returns what other builds lately declared the entity as. */
    public List<HandoverState.FormerDeclaration> formerDeclarations() {
        return former;
    }

    public void setFormerDeclarations(List<HandoverState.FormerDeclaration> declarations) {
        former = declarations;
    }

    /** Returns the worker that a call has put the entity on, which may be away; or null once the entity has moved. */
    public @Nullable String placedOn() {
        if (placedOn != null && !Objects.equals(placedAt, replica.position())) {
            placedOn = null;
        }
        return placedOn;
    }

    /** Ties the entity to a worker until it moves; or with null, lets its position decide. */
    public void placeOn(@Nullable String worker) {
        placedOn = worker;
        placedAt = replica.position();
    }

    @Override
    public boolean canWrite() {
        return isLive() && lease.isValid();
    }

    @Override
    public void changed(boolean persisted) {
        listener.onChanged(this, persisted);
    }

    @Override
    public void publishNow() {
        listener.publishNow(this);
    }

    @Override
    public void notice(Notice notice) {
        listener.onNotice(notice);
    }

    @Override
    public PendingSave whenSaved() {
        replica.published().releaseThrottled();
        return listener.whenSaved(this);
    }

    void inheritCalls(CallHistory history, long now) {
        calls.inherit(history.callers(), now);
        rates.inherit(history.capped(), now);
        inheritDurableCalls(CallsSection.decode(history.durable()));
    }

    void enter(State next) {
        state = next;
    }
}

package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.check.Invariant.RPC_DELIVERY;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.probe.DeclaredDurableRpc;
import dev.replicheck.runtime.internal.record.CallsSection;
import dev.replicheck.runtime.internal.record.EntityRecord;
import dev.replicheck.runtime.rpc.RpcReasons;
import dev.replicheck.runtime.store.StoredRecord;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.call.CallEnding;
import dev.replicheck.testkit.internal.call.Invocation;
import dev.replicheck.testkit.internal.invariant.CatchUp;
import dev.replicheck.testkit.internal.run.Coverage;
import dev.replicheck.testkit.internal.schema.NamedValue;
import dev.replicheck.testkit.internal.schema.WatchedField;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * I8 for durable calls, from game code's sends, its handlers' runs and the versions that the store takes.
 *
 * <p>A call takes three deeds: it is sent, it runs, and its outcome is heard. A deed lasts once the store has a later version
 * of its entity, and is undone if a new line begins before that. Each must follow one that lasts, in its turn, and
 * must not happen again unless it was undone.
 */
final class DurableCalls {
    /** Fewer calls than this cannot fill a sender, however large they are. */
    private static final int ALWAYS_ROOM_FOR = 60;

    /** One line of an entity. */
    private static final class Line {
        final boolean isPersistent;
        Version saved = EntityWatch.NO_VERSION;
        boolean isOver;
        boolean wasDespawned;

        Line(boolean isPersistent) {
            this.isPersistent = isPersistent;
        }
    }

    /** What an entity did while it was at a version. */
    private static final class Deed {
        final Line line;
        final Version at;

        /** How a handler's run ended, if this is one that has. */
        @Nullable
        CallEnding ending;

        Deed(Line line, Version at) {
            this.line = line;
            this.at = at;
        }

        boolean isSaved() {
            return at.isBefore(line.saved);
        }

        boolean lasts() {
            return isSaved() || !line.isPersistent;
        }

        boolean isUndone() {
            return line.isOver && !isSaved();
        }
    }

    private final class Sent {
        final Participant sender;
        final DeclaredDurableRpc rpc;
        final EntityId target;
        final Object argument;
        final Deed deed;
        final long madeAt = cluster.checks.world.now();

        @Nullable
        Deed run;

        /** An earlier run on a target that is not persistent, whose answer may have left before it was lost. */
        @Nullable
        Deed lostRun;

        @Nullable
        Deed overtaken;

        @Nullable
        Deed heard;

        Sent(Participant sender, DeclaredDurableRpc rpc, EntityId target, Object argument, Deed deed) {
            this.sender = sender;
            this.rpc = rpc;
            this.target = target;
            this.argument = argument;
            this.deed = deed;
        }

        boolean isOver() {
            return heard != null && heard.lasts();
        }

        boolean mayRun() {
            return heard == null && (run == null || run.isUndone());
        }

        @Override
        public String toString() {
            return sender.name + "'s durable call " + rpc.name() + "(" + WatchedField.text(rpc.argument(), argument)
                    + ") to " + cluster.nameOf(target);
        }
    }

    /** An entity that has taken part. It outlives the entity's copies. */
    private static final class Participant {
        final EntityId id;
        final String name;
        /** Its calls to each target, until their outcomes have been heard for good. */
        final Map<EntityId, Deque<Sent>> queues = new LinkedHashMap<>();

        Line line;
        boolean hasPutOffADespawn;

        /** Whether it lost calls that may yet run, which cannot be told from its later ones. */
        boolean hasLostCalls;

        Participant(CopyWatch authority) {
            id = authority.entity.id;
            name = authority.entity.name();
            line = new Line(authority.view.isPersistent());
        }

        Deque<Sent> queueTo(EntityId target) {
            Deque<Sent> queue = queues.computeIfAbsent(target, unused -> new ArrayDeque<>());
            while (!queue.isEmpty() && queue.element().isOver()) {
                queue.remove();
            }
            return queue;
        }

        Stream<Sent> unheard() {
            return queues.values().stream().flatMap(Deque::stream).filter(call -> call.heard == null);
        }
    }

    private final ClusterWatch cluster;
    private final Map<EntityId, Participant> participants = new LinkedHashMap<>();

    DurableCalls(ClusterWatch cluster) {
        this.cluster = cluster;
    }

    void sending(CopyWatch from, DeclaredDurableRpc rpc, EntityId target, Object argument) {
        Participant sender = participantOf(from);
        sender.queueTo(target).add(new Sent(sender, rpc, target, argument, deedOf(from)));
        cluster.checks.run.coverage().add(Coverage.Kind.CALLED, rpc.name(), 1);
        if (from.entity.checked.isRecording()) {
            from.entity.note(
                    from.node.name,
                    "rpc",
                    "sent " + rpc.name() + " to " + cluster.nameOf(target) + ", to go once saved");
        }
    }

    /** A handler is about to run. Returns what is to hear how it ends. */
    Consumer<CallEnding> running(CopyWatch target, EntityId senderId, Invocation invocation) {
        Participant sender = participants.get(senderId);
        Deed run = deedOf(target);
        if (sender == null || sender.hasLostCalls) {
            return ending -> {};
        }
        for (Sent call : sender.queueTo(target.entity.id)) {
            if (call.mayRun()
                    && NamedValue.alike(call.argument, invocation.arguments().get(0))) {
                if (!call.deed.lasts()) {
                    report(target, call + " ran before its sender had saved it");
                } else if (call.overtaken != null && !call.overtaken.isUndone()) {
                    report(target, call + " ran behind a later one");
                } else if (!target.view.canWrite()) {
                    report(target, call + " ran on " + target.node.name + ", which could not write");
                }
                cluster.checks.run.coverage().add(Coverage.Kind.RAN, call.rpc.name(), call.run == null ? 1 : 0);
                call.lostRun = run.line.isPersistent ? null : call.run;
                call.run = run;
                return ending -> run.ending = ending;
            } else if (call.mayRun()) {
                call.overtaken = run;
            }
        }
        report(
                target,
                invocation + " ran on " + target.entity.name() + " with no such durable call of " + sender.name
                        + "'s left to run: twice, or after its outcome was heard");
        return ending -> {};
    }

    /** The sender's handler is about to run. */
    void hearing(CopyWatch from, EntityId target, Object argument, CallEnding told) {
        Participant sender = participantOf(from);
        Deque<Sent> queue = sender.queueTo(target);
        if (from.entity.checked.isRecording()) {
            from.entity.note(
                    from.node.name, "rpc", "its durable call to " + cluster.nameOf(target) + " ended as " + told);
        }
        if (sender.hasLostCalls) {
            queue.clear();
        } else if (RpcReasons.NOT_SENT.equals(told.reason()) && isJustSent(queue.peekLast(), from)) {
            Sent call = queue.removeLast();
            if (!sender.hasPutOffADespawn
                    && sender.unheard().limit(ALWAYS_ROOM_FOR).count() < ALWAYS_ROOM_FOR) {
                report(from, call + " was not sent, though there was room");
            }
        } else {
            Sent call =
                    queue.stream().filter(it -> it.heard == null).findFirst().orElse(null);
            if (call == null || !NamedValue.alike(call.argument, argument)) {
                report(
                        from,
                        sender.name + " heard " + told + " of a durable call to " + cluster.nameOf(target)
                                + " twice, or out of its turn");
                return;
            }
            String untruth = untruth(call, told);
            if (untruth != null) {
                report(from, call + " ended as " + told + ", but " + untruth);
            }
            call.heard = deedOf(from);
        }
    }

    void saved(EntityId id, Version version) {
        Participant participant = participants.get(id);
        if (participant != null) {
            participant.line.saved = EntityWatch.later(participant.line.saved, version);
        }
    }

    /** A copy was spawned or restored. */
    void lineBegan(CopyWatch authority) {
        StoredRecord stored = cluster.store.read(authority.entity.id);
        boolean isRestored = stored != null
                && cluster.store.recordOf(authority.entity.id) != null
                && stored.version().epoch() == authority.version().epoch();
        if (!isRestored) {
            authority.entity.bornAt = cluster.checks.world.now();
        }
        Participant participant = participants.get(authority.entity.id);
        if (participant == null || authority.version().line() < authority.entity.line) {
            return;
        }
        participant.line.isOver = true;
        participant.hasLostCalls |= !participant.line.isPersistent
                && participant.unheard().findAny().isPresent();
        for (Deque<Sent> queue : participant.queues.values()) {
            queue.removeIf(call -> !isRestored || call.deed.isUndone());
            queue.forEach(call -> call.heard = call.heard == null || call.heard.isUndone() ? null : call.heard);
        }
        participant.line = new Line(authority.view.isPersistent());
    }

    void despawnPutOff(CopyWatch authority) {
        participantOf(authority).hasPutOffADespawn = true;
        authority.entity.note(authority.node.name, "despawn", "put off the despawn, for its durable calls");
    }

    /** Whether the entity may be waiting to despawn, and so run no ticks or calls. */
    boolean mayBeDespawning(EntityId id) {
        Participant participant = participants.get(id);
        return participant != null && participant.hasPutOffADespawn;
    }

    void despawning(CopyWatch authority) {
        Participant participant = participants.get(authority.entity.id);
        if (participant != null) {
            participant.line.wasDespawned = true;
            participant
                    .unheard()
                    .findFirst()
                    .ifPresent(call -> report(authority, call + " is lost in its sender's despawn"));
        }
    }

    /** An entity has long been gone. */
    void forget(EntityId id) {
        if (cluster.store.recordOf(id) == null) {
            participants.remove(id);
        }
    }

    void addGoals(List<CatchUp.Goal> goals) {
        for (Participant participant : participants.values()) {
            participant
                    .unheard()
                    .forEach(call -> goals.add(new CatchUp.Goal(
                            () -> call.heard != null || call.deed.isUndone() || !exists(participant.id),
                            () -> call + " has no outcome")));
        }
    }

    /** Nothing is under way, so every call has ended and has left nothing behind. */
    void atRest() {
        for (Participant participant : participants.values()) {
            byte[] record = cluster.store.recordOf(participant.id);
            Sent open = participant.hasLostCalls
                    ? null
                    : participant.unheard().findFirst().orElse(null);
            if (open != null && exists(participant.id)) {
                cluster.checks.report(RPC_DELIVERY, open + " never had an outcome");
            } else if (exists(participant.id)
                    && record != null
                    && EntityRecord.decode(record).section(CallsSection.NAME).length > 0) {
                cluster.checks.report(
                        RPC_DELIVERY,
                        "the record of " + participant.name + " still holds durable calls that have ended");
            }
        }
    }

    /** Says why an outcome is not the truth, or returns null if it is. */
    private @Nullable String untruth(Sent call, CallEnding told) {
        Deed run = call.run;
        if (run != null && run.lasts() && (told.describes(run.ending) || isUnreadable(told, run))) {
            return null;
        } else if (call.lostRun != null && told.describes(call.lostRun.ending)) {
            return null;
        }
        boolean isGone = RpcReasons.GONE.equals(told.reason());
        // A target that is lost takes with it what it had not saved.
        boolean hasRun = run != null && !run.isUndone() && (!isGone || run.isSaved() || run.line.wasDespawned);
        if (run != null && hasRun && (told.provesARun() || !passOnToAnEqualCall(call, run))) {
            return told.describes(run.ending) ? "its target had not saved that" : "its handler ended as " + run.ending;
        } else if (isGone) {
            return isStillThere(call) ? "that entity is there" : null;
        }
        return RpcReasons.NOT_UNDERSTOOD.equals(told.reason()) && mayNotFit(call) ? null : "it did not run";
    }

    private static boolean isUnreadable(CallEnding told, Deed run) {
        return told.saysNothing() && run.ending != null && told.hasOtherShapeThan(run.ending);
    }

    /** A run is put down to the first call that fits it. If the runtime refused that one, it was a later one's. */
    private boolean passOnToAnEqualCall(Sent refused, Deed run) {
        Deed moving = run;
        for (Sent call : refused.sender.queueTo(refused.target)) {
            if (call != refused && call.heard == null && NamedValue.alike(call.argument, refused.argument)) {
                Deed displaced = call.mayRun() ? null : call.run;
                call.run = moving;
                if (displaced == null) {
                    refused.run = null;
                    return true;
                }
                moving = displaced;
            }
        }
        return false;
    }

    private boolean isStillThere(Sent call) {
        EntityWatch target = cluster.entity(call.target);
        return exists(call.target) && !mayBeDespawning(call.target) && (target == null || target.bornAt < call.madeAt);
    }

    private boolean mayNotFit(Sent call) {
        EntityWatch target = cluster.entity(call.target);
        CopyWatch authority = target == null ? null : target.authority();
        return cluster.hasHadSeveralBuilds
                || call.rpc.argument().custom()
                || authority == null
                || authority.view.entity().find(call.rpc.target()).isEmpty();
    }

    /** Whether a worker can write the entity, or could restore or load it. */
    private boolean exists(EntityId id) {
        EntityWatch entity = cluster.entity(id);
        CopyWatch authority = entity == null ? null : entity.authority();
        return (authority != null && authority.view.canWrite())
                || (cluster.store.recordOf(id) != null
                        && (id.isKeyed() || (entity != null && !entity.checked.hasEnded())));
    }

    private boolean isJustSent(@Nullable Sent call, CopyWatch from) {
        return call != null
                && call.deed.line == call.sender.line
                && call.deed.at.equals(from.version())
                && call.run == null
                && call.heard == null;
    }

    private Participant participantOf(CopyWatch authority) {
        return participants.computeIfAbsent(authority.entity.id, unused -> new Participant(authority));
    }

    private Deed deedOf(CopyWatch authority) {
        return new Deed(participantOf(authority).line, authority.version());
    }

    private static void report(CopyWatch where, String problem) {
        where.entity.report(RPC_DELIVERY, where.node.name, problem);
    }
}

package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.check.Invariant.RPC_DELIVERY;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.probe.DeclaredDurableRpc;
import dev.replicheck.runtime.internal.record.CallsSection;
import dev.replicheck.runtime.internal.record.EntityRecord;
import dev.replicheck.runtime.rpc.RpcReasons;
import dev.replicheck.runtime.store.StoredRecord;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.invariant.CatchUp;
import dev.replicheck.testkit.internal.run.Coverage;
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
final class DurableDelivery {
    /** Fewer calls than this cannot fill a sender, however large they are. */
    private static final int ALWAYS_ROOM_FOR = 60;

    /** One line of an entity. */
    private static final class Life {
        final boolean isPersistent;
        Version saved = Versions.NONE;
        boolean isOver;
        boolean wasDespawned;

        Life(boolean isPersistent) {
            this.isPersistent = isPersistent;
        }
    }

    /** What an entity did while it was at a version. */
    private static final class Deed {
        final Life life;
        final Version at;

        /** How a handler's run ended, if this is one that has. */
        @Nullable
        CallEnding ending;

        Deed(Life life, Version at) {
            this.life = life;
            this.at = at;
        }

        boolean isSaved() {
            return at.isBefore(life.saved);
        }

        boolean lasts() {
            return isSaved() || !life.isPersistent;
        }

        boolean isUndone() {
            return life.isOver && !isSaved();
        }
    }

    private final class Sent {
        final Account sender;
        final DeclaredDurableRpc rpc;
        final EntityId target;
        final Object argument;
        final Deed deed;
        final long madeAt = cluster.ledger.world.now();

        @Nullable
        Deed run;

        /** An earlier run on a target that is not persistent, whose answer may have left before it was lost. */
        @Nullable
        Deed lostRun;

        @Nullable
        Deed overtaken;

        @Nullable
        Deed heard;

        Sent(Account sender, DeclaredDurableRpc rpc, EntityId target, Object argument, Deed deed) {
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
    private static final class Account {
        final EntityId id;
        final String name;
        /** Its calls to each target, until their outcomes have been heard for good. */
        final Map<EntityId, Deque<Sent>> queues = new LinkedHashMap<>();

        Life life;
        boolean hasPutOffADespawn;

        /** Whether it lost calls that may yet run, which cannot be told from its later ones. */
        boolean isBlurred;

        Account(CopyWatch authority) {
            id = authority.entity.id;
            name = authority.entity.name();
            life = new Life(authority.view.isPersistent());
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
    private final Map<EntityId, Account> accounts = new LinkedHashMap<>();

    DurableDelivery(ClusterWatch cluster) {
        this.cluster = cluster;
    }

    void sending(CopyWatch from, DeclaredDurableRpc rpc, EntityId target, Object argument) {
        Account sender = accountOf(from);
        sender.queueTo(target).add(new Sent(sender, rpc, target, argument, deedOf(from)));
        cluster.ledger.run.coverage().add(Coverage.Kind.CALLED, rpc.name(), 1);
        if (from.entity.subject.isRecording()) {
            from.entity.note(
                    from.node.name,
                    "rpc",
                    "sent " + rpc.name() + " to " + cluster.nameOf(target) + ", to go once saved");
        }
    }

    /** A handler is about to run. Returns what is to hear how it ends. */
    Consumer<CallEnding> running(CopyWatch target, EntityId senderId, Invocation invocation) {
        Account sender = accounts.get(senderId);
        Deed run = deedOf(target);
        if (sender == null || sender.isBlurred) {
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
                cluster.ledger.run.coverage().add(Coverage.Kind.RAN, call.rpc.name(), call.run == null ? 1 : 0);
                call.lostRun = run.life.isPersistent ? null : call.run;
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
        Account sender = accountOf(from);
        Deque<Sent> queue = sender.queueTo(target);
        if (from.entity.subject.isRecording()) {
            from.entity.note(
                    from.node.name, "rpc", "its durable call to " + cluster.nameOf(target) + " ended as " + told);
        }
        if (sender.isBlurred) {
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
        Account account = accounts.get(id);
        if (account != null) {
            account.life.saved = Versions.later(account.life.saved, version);
        }
    }

    /** A copy was spawned or restored. */
    void lineBegan(CopyWatch authority) {
        StoredRecord stored = cluster.store.read(authority.entity.id);
        boolean isRestored = stored != null
                && cluster.store.recordOf(authority.entity.id) != null
                && stored.version().epoch() == authority.version().epoch();
        if (!isRestored) {
            authority.entity.bornAt = cluster.ledger.world.now();
        }
        Account account = accounts.get(authority.entity.id);
        if (account == null || authority.version().line() < authority.entity.line) {
            return;
        }
        account.life.isOver = true;
        account.isBlurred |=
                !account.life.isPersistent && account.unheard().findAny().isPresent();
        for (Deque<Sent> queue : account.queues.values()) {
            queue.removeIf(call -> !isRestored || call.deed.isUndone());
            queue.forEach(call -> call.heard = call.heard == null || call.heard.isUndone() ? null : call.heard);
        }
        account.life = new Life(authority.view.isPersistent());
    }

    void despawnPutOff(CopyWatch authority) {
        accountOf(authority).hasPutOffADespawn = true;
        authority.entity.note(authority.node.name, "despawn", "put off the despawn, for its durable calls");
    }

    /** Whether the entity may be waiting to despawn, and so run no ticks or calls. */
    boolean mayBeDespawning(EntityId id) {
        Account account = accounts.get(id);
        return account != null && account.hasPutOffADespawn;
    }

    void despawning(CopyWatch authority) {
        Account account = accounts.get(authority.entity.id);
        if (account != null) {
            account.life.wasDespawned = true;
            account.unheard()
                    .findFirst()
                    .ifPresent(call -> report(authority, call + " is lost in its sender's despawn"));
        }
    }

    /** An entity has long been gone. */
    void forget(EntityId id) {
        if (cluster.store.recordOf(id) == null) {
            accounts.remove(id);
        }
    }

    void addGoals(List<CatchUp.Goal> goals) {
        for (Account account : accounts.values()) {
            account.unheard()
                    .forEach(call -> goals.add(new CatchUp.Goal(
                            () -> call.heard != null || call.deed.isUndone() || !exists(account.id),
                            () -> call + " has no outcome")));
        }
    }

    /** Nothing is under way, so every call has ended and has left nothing behind. */
    void atRest() {
        for (Account account : accounts.values()) {
            byte[] record = cluster.store.recordOf(account.id);
            Sent open = account.isBlurred ? null : account.unheard().findFirst().orElse(null);
            if (open != null && exists(account.id)) {
                cluster.ledger.report(RPC_DELIVERY, open + " never had an outcome");
            } else if (exists(account.id)
                    && record != null
                    && EntityRecord.decode(record).section(CallsSection.NAME).length > 0) {
                cluster.ledger.report(
                        RPC_DELIVERY, "the record of " + account.name + " still holds durable calls that have ended");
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
        boolean hasRun = run != null && !run.isUndone() && (!isGone || run.isSaved() || run.life.wasDespawned);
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
                        && (id.isKeyed() || (entity != null && !entity.subject.hasEnded())));
    }

    private boolean isJustSent(@Nullable Sent call, CopyWatch from) {
        return call != null
                && call.deed.life == call.sender.life
                && call.deed.at.equals(from.version())
                && call.run == null
                && call.heard == null;
    }

    private Account accountOf(CopyWatch authority) {
        return accounts.computeIfAbsent(authority.entity.id, unused -> new Account(authority));
    }

    private Deed deedOf(CopyWatch authority) {
        return new Deed(accountOf(authority).life, authority.version());
    }

    private static void report(CopyWatch where, String problem) {
        where.entity.report(RPC_DELIVERY, where.node.name, problem);
    }
}

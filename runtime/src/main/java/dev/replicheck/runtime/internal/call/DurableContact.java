package dev.replicheck.runtime.internal.call;

import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.authority.Primary;
import dev.replicheck.runtime.internal.codec.UntranslatableException;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.record.CallsSection.SentCall;
import dev.replicheck.runtime.internal.state.DurableField;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.state.RpcField;
import dev.replicheck.runtime.internal.wire.Answer;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.DurableMessage;
import dev.replicheck.runtime.internal.wire.DurableMessage.DurableAnswer;
import dev.replicheck.runtime.internal.wire.DurableMessage.DurableCall;
import dev.replicheck.runtime.internal.wire.DurableMessage.Settled;
import dev.replicheck.runtime.rpc.RpcReasons;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One primary's side of its durable calls to and from one other entity; {@link DurableCalls} has the protocol. What must
 * last is in the primary. This only knows how much of that is saved and has been said, and keeps a copy of the other.
 */
final class DurableContact {
    private static final Logger LOG = LoggerFactory.getLogger(DurableContact.class);
    private static final int MAX_CALLS_IN_FLIGHT = 256;

    private enum State {
        /** The epoch has just begun, and some of what it inherited may be unsaved. */
        INHERITED,
        TALKING,
        /** It waits for a copy of the other, or word that it is gone. It says nothing, which could make that word stale. */
        SEARCHING,
        CLOSED
    }

    /** How far one of the three kinds of message has got, by the numbers of the calls that they are about. */
    private static final class Progress {
        long due;
        long saved;
        long said;
    }

    final Primary primary;
    final EntityId other;
    private final NodeLoop loop;
    private final DurableCalls.Routes routes;
    private final Consumer<DurableContact> wake;
    private final Subscription inView;
    private final Progress calls = new Progress();
    private final Progress answers = new Progress();
    private final Progress settling = new Progress();
    private State state;
    private Subscription search = () -> {};
    private @Nullable String obstacle;
    private long repeatedAt;

    /** Creates a contact. It asks {@code wake} for a turn to {@link #speak} whenever it may have something to say. */
    DurableContact(
            NodeLoop loop,
            DurableCalls.Routes routes,
            Consumer<DurableContact> wake,
            Primary primary,
            EntityId other,
            boolean isInherited) {
        this.loop = loop;
        this.routes = routes;
        this.wake = wake;
        this.primary = primary;
        this.other = other;
        state = isInherited ? State.INHERITED : State.TALKING;
        inView = routes.keepInView(other);
        repeatedAt = loop.now();
    }

    void onSent(SentCall call) {
        primary.replica().changedUnseen();
        sayOnceSaved(calls, call.number());
    }

    void onMessage(DurableMessage message) {
        if (message instanceof DurableCall call) {
            onCall(call);
        } else if (message instanceof DurableAnswer answer) {
            onAnswer(answer);
        } else if (message instanceof Settled settled) {
            settle(settled.upTo());
        }
    }

    /** Starts over with all that is unanswered, unless it did so after {@code nanos}. */
    void repeatIfLastBefore(long nanos) {
        if (repeatedAt <= nanos) {
            repeatedAt = loop.now();
            calls.said = 0;
            answers.said = 0;
        }
    }

    /** Adds what is saved and has not been said. */
    void speak(List<DurableMessage> out) {
        if (state == State.INHERITED) {
            state = State.TALKING;
            sayOnceSaved(calls, primary.sentCalls().newestTo(other));
            sayOnceSaved(answers, primary.keptAnswers().lastFrom(other));
        }
        Replica copy = routes.copyOf(other);
        // The search may be queued behind game code's, which waits for the other to despawn, which waits for this.
        if (state == State.SEARCHING && copy != null) {
            search.cancel();
            state = State.TALKING;
        }
        if (state != State.TALKING || isIdle()) {
            return;
        } else if (copy == null) {
            beginSearch();
            return;
        }
        speakCalls(copy, out);
        if (answers.said < answers.saved) {
            primary.keptAnswers()
                    .to(other)
                    .subMap(answers.said, false, answers.saved, true)
                    .forEach((number, answer) -> out.add(new DurableAnswer(other, primary.id(), number, answer)));
            answers.said = answers.saved;
        }
        if (settling.said < settling.saved) {
            settling.said = settling.saved;
            out.add(new Settled(other, primary.id(), settling.said));
        }
    }

    boolean isIdle() {
        return primary.sentCalls().oldestTo(other) == null
                && !primary.keptAnswers().senders().contains(other)
                && settling.said == settling.due;
    }

    void close() {
        state = State.CLOSED;
        search.cancel();
        inView.cancel();
    }

    String pendingWork() {
        Replica copy = routes.copyOf(other);
        String theirs = copy == null ? "the entity " + other : "'" + copy.name() + "'";
        String ours = "'" + primary.replica().name() + "'";
        SentCall oldest = primary.sentCalls().oldestTo(other);
        return oldest == null
                ? ours + " and " + theirs + " to settle their durable calls"
                : "the outcome of " + oldest.names().get(0) + " from " + ours + " to " + theirs
                        + (obstacle == null ? "" : ", but " + obstacle);
    }

    private void speakCalls(Replica target, List<DurableMessage> out) {
        long previous = 0;
        Iterator<SentCall> queue = primary.sentCalls().to(other).iterator();
        for (int i = 0; i < MAX_CALLS_IN_FLIGHT && queue.hasNext() && calls.said < calls.saved; i++) {
            SentCall call = queue.next();
            if (call.number() > calls.said) {
                DurableField field = call.number() > calls.saved ? null : fieldOf(call);
                if (field == null) {
                    return;
                }
                RpcField rpc = field.rpcOn(target);
                calls.said = call.number();
                out.add(new DurableCall(
                        other,
                        primary.id(),
                        primary.replica().name(),
                        target.version(),
                        call.number(),
                        previous,
                        rpc == null ? -1 : rpc.idForAuthority(),
                        call.argument()));
            }
            previous = call.number();
        }
    }

    private void onCall(DurableCall call) {
        Replica replica = primary.replica();
        // An entity that is going lets callers find that out, or they could keep it here. But two may wait for each
        // other.
        boolean ignoresCalls =
                replica.isDespawning() && primary.sentCalls().targets().isEmpty();
        if (ignoresCalls || !primary.keptAnswers().isDue(call, replica.version())) {
            return;
        }
        // The handler may despawn the entity, which must find it busy.
        primary.keptAnswers().keep(other, call.number(), Answer.FAILED);
        replica.changedUnseen();
        Answer answer = replica.isDespawning() ? Answer.refused(RpcReasons.GONE) : run(call);
        loop.check(primary.isLive(), "an entity outlasts the durable call that it runs", primary.id());
        primary.keptAnswers().keep(other, call.number(), answer);
        sayOnceSaved(answers, call.number());
    }

    private Answer run(DurableCall call) {
        Replica replica = primary.replica();
        try {
            RpcField rpc = replica.rpc(call.rpc());
            if (!rpc.takesDurableCallsOn(replica)) {
                throw new MalformedDataException(rpc.name() + " cannot be called in this way");
            }
            Supplier<Answer> handler = rpc.stageDurable(new Caller(call.fromName(), false, 0), other, call.argument());
            loop.probe().moment(Moments.RPC_RUN, replica.name());
            return handler.get();
        } catch (MalformedDataException | UntranslatableException e) {
            LOG.warn("'{}' refused a durable call from '{}': {}", replica.name(), call.fromName(), e.getMessage());
            return Answer.refused(RpcReasons.NOT_UNDERSTOOD);
        }
    }

    private void onAnswer(DurableAnswer answer) {
        SentCall oldest = primary.sentCalls().oldestTo(other);
        Replica copy = routes.copyOf(other);
        if (oldest != null && oldest.number() == answer.number() && copy != null) {
            end(oldest, copy, answer.answer());
            oldest = primary.sentCalls().oldestTo(other);
        }
        if (oldest == null || oldest.number() > answer.number()) {
            // The other repeats its answer if it has missed what was said, so that is said again.
            settling.said = Math.min(settling.said, answer.number() - 1);
            sayOnceSaved(settling, answer.number());
        }
    }

    /** Takes a call out of the sender's state and runs its handler, as one change; or returns false if it cannot. */
    private boolean end(SentCall call, @Nullable Replica target, Answer answer) {
        DurableField field = fieldOf(call);
        if (field == null) {
            return false;
        }
        Object argument;
        try {
            argument = field.read(call.argument());
        } catch (MalformedDataException e) {
            waitForAnotherBuild("this build cannot read its argument: " + e.getMessage());
            return false;
        }
        primary.sentCalls().removeOldestTo(other);
        primary.replica().changedUnseen();
        loop.probe().moment(Moments.RPC_OUTCOME, primary.replica().name());
        field.hear(other, argument, target == null ? null : field.rpcOn(target), answer);
        return true;
    }

    private void settle(long upTo) {
        if (primary.keptAnswers().settle(other, upTo, primary.replica().version())) {
            primary.replica().changedUnseen();
        }
    }

    private void beginSearch() {
        long lastCall = primary.sentCalls().newestTo(other);
        long lastAnswer = primary.keptAnswers().lastFrom(other);
        state = State.SEARCHING;
        search = routes.borrow(other, found -> {
            state = State.TALKING;
            if (found == null && primary.canWrite()) {
                onGone(lastCall, lastAnswer);
            }
            // Asking again at once for an entity that is gone would only bring the same word.
            if (found != null || isIdle()) {
                wake.accept(this);
            }
        });
    }

    /** The other had gone when these were the last. It stays while it has answers to give, so no call up to then ran. */
    private void onGone(long lastCall, long lastAnswer) {
        settle(lastAnswer);
        settling.said = settling.due;
        for (SentCall call : List.copyOf(primary.sentCalls().to(other))) {
            if (call.number() > lastCall || !end(call, null, Answer.refused(RpcReasons.GONE))) {
                return;
            }
        }
    }

    private void sayOnceSaved(Progress progress, long number) {
        if (number <= progress.due) {
            return;
        }
        progress.due = number;
        primary.replica().onceSaved(() -> {
            progress.saved = Math.max(progress.saved, number);
            if (state != State.CLOSED) {
                wake.accept(this);
            }
        });
    }

    private @Nullable DurableField fieldOf(SentCall call) {
        DurableField field = primary.replica().durableField(call.names());
        if (field == null) {
            waitForAnotherBuild("this build has no such field. If it was renamed, add @Persist(formerly = ...)");
        }
        return field;
    }

    /** Dropping a call that another build made would lose what it carries. */
    private void waitForAnotherBuild(String reason) {
        if (!reason.equals(obstacle)) {
            obstacle = reason;
            LOG.warn("{} waits for {}", loop.name(), pendingWork());
        }
    }
}

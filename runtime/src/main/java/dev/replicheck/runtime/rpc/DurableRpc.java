package dev.replicheck.runtime.rpc;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.internal.state.DurableField;

/**
 * The sending end of calls from one entity to another that survive crashes. Declare it with {@link Rpc#durable}, as a
 * final field of the sender's behaviour or chunk.
 *
 * <p>A call is part of its sender's state: it is saved with the writes around it, and goes with the sender in a handover.
 * It leaves once it is saved, and runs exactly once, behind the sender's earlier durable calls to that target. The target
 * may be anywhere, or unloaded. Once the target has saved the run, the sender's handler hears the outcome, also exactly
 * once. "Once" counts what lasts: a run that a crash undoes is made again.
 *
 * <p>An entity that is not persistent can take part, but what it has sent or been sent is lost with it in a crash.
 *
 * <p>While an entity has durable calls under way, to it or from it, its unloading and its despawn are put off. Between a
 * despawn and its taking effect the entity runs no ticks, timers or calls, and only hears the outcomes of its own.
 *
 * <p>Saved calls are found by this field's name. If you rename it, list the old name in {@code @Persist(formerly)}.
 *
 * @param <T> the component that it calls
 * @param <A> the type of the argument
 */
public final class DurableRpc<T extends Component, A> {
    static {
        DurableField.ACCESS.grant(DurableRpc.class, it -> it.core);
    }

    private final DurableField core;

    DurableRpc(DurableField core) {
        this.core = core;
    }

    /**
     * Makes a call. This is a write, so only the authority can. With 10,000 calls or 4 MiB of them under way from this
     * entity, the call is refused as {@link RpcReasons#NOT_SENT}, and the handler hears that before this returns.
     *
     * @throws IllegalStateException if the entity is not spawned
     */
    public void send(EntityRef<? extends T> target, A argument) {
        core.send(target.id(), argument);
    }

    /**
     * Returns how many calls made with this field have no outcome yet.
     *
     * @throws IllegalStateException if this copy is not the authority
     */
    public int underWay() {
        return core.underWay();
    }

    /**
     * Hears how a durable call ended, on whichever worker is the sender's authority by then.
     *
     * @param <T> the component that was called
     * @param <A> the type of the argument
     * @param <R> the type of the answer, or {@code Void}
     */
    @FunctionalInterface
    public interface OutcomeHandler<T extends Component, A, R> {
        /**
         * Hears a call that has ended, so that its {@code onAnswer} and {@code onRefusal} run at once. After {@code
         * REFUSED}, which includes {@link RpcReasons#GONE}, it is safe to take back what was sent. {@code UNKNOWN} means
         * that the target's handler threw, and may have done part of its work.
         */
        void ended(EntityRef<T> target, A argument, Reply<R> call);
    }
}

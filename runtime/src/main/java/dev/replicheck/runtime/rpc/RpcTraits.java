package dev.replicheck.runtime.rpc;

import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.probe.DeclaredRpc.Cap;
import dev.replicheck.runtime.internal.state.RpcField;
import dev.replicheck.runtime.internal.state.RpcRoute;
import java.time.Duration;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The declaration of an RPC so far. It ends with {@code handle}, {@code answer} or {@code relay}, whose handler sets the
 * arguments. A handler on the authority can refuse its call by throwing {@link CallRefusedException}.
 */
@SuppressWarnings("unchecked") // Arguments are decoded as the types that the field declares.
public final class RpcTraits {
    private static final int MAX_CAPPED_CALLS = 10_000;
    private static final Duration MAX_CAP_PERIOD = Duration.ofDays(1);

    private final RpcRoute route;
    private final @Nullable Cap cap;

    RpcTraits(RpcRoute route, @Nullable Cap cap) {
        this.route = route;
        this.cap = cap;
    }

    /** Lets any client that holds the entity make this call to the authority. */
    public RpcTraits fromAnyClient() {
        return new RpcTraits(route.from(RpcRoute.Callers.ANY_CLIENT), cap);
    }

    /** Lets no client make this call to the authority. */
    public RpcTraits fromWorkersOnly() {
        return new RpcTraits(route.from(RpcRoute.Callers.WORKERS), cap);
    }

    /** Sends the call as a datagram: it runs at most once, and may be lost or overtaken. */
    public RpcTraits unreliable() {
        return new RpcTraits(route.unreliable(), cap);
    }

    /**
     * Runs at most this many of one player's calls on one entity in any such period, and refuses the rest with {@link
     * RpcReasons#TOO_OFTEN}. The count follows a handover, and starts afresh at a restore. Workers are not capped.
     *
     * @param calls from 1 to 10,000
     * @param period at most a day
     */
    public RpcTraits atMost(int calls, Duration period) {
        route.requireToAuthority("have a cap");
        if (calls < 1
                || calls > MAX_CAPPED_CALLS
                || period.compareTo(Duration.ZERO) <= 0
                || period.compareTo(MAX_CAP_PERIOD) > 0) {
            throw new IllegalArgumentException("A cap is from 1 to " + MAX_CAPPED_CALLS
                    + " calls in a positive period of at most a day, not " + calls + " in " + period);
        }
        return new RpcTraits(route, new Cap(calls, period.toNanos()));
    }

    /** Declares a call without arguments. */
    public Rpc0 handle(Consumer<RpcContext> handler) {
        return new Rpc0(handling((arguments, context) -> handler.accept(context)));
    }

    /** Declares a call with one argument. */
    public <A> Rpc<A> handle(BiConsumer<A, RpcContext> handler) {
        return new Rpc<>(handling((arguments, context) -> handler.accept((A) arguments[0], context)));
    }

    /** Declares a call with two arguments. */
    public <A, B> Rpc2<A, B> handle(Rpc2.Handler<A, B> handler) {
        return new Rpc2<>(handling((arguments, context) -> handler.run((A) arguments[0], (B) arguments[1], context)));
    }

    /** Declares a reliable call to the authority, whose caller gets what the handler returns. That must not be null. */
    public <R> Request0<R> answer(Function<RpcContext, R> handler) {
        return new Request0<>(answering((arguments, context) -> handler.apply(context)));
    }

    /** Declares a call as {@link #answer(Function)} does, with one argument. */
    public <A, R> Request<A, R> answer(BiFunction<A, RpcContext, R> handler) {
        return new Request<>(answering((arguments, context) -> handler.apply((A) arguments[0], context)));
    }

    /** Declares a call to the authority. If the handler returns true there, it runs on every proxy, the caller's too. */
    public Rpc0 relay(Predicate<RpcContext> handler) {
        return new Rpc0(relaying((arguments, context) -> handler.test(context)));
    }

    /** Is {@link #relay(Predicate)} with one argument. */
    public <A> Rpc<A> relay(BiPredicate<A, RpcContext> handler) {
        return new Rpc<>(relaying((arguments, context) -> handler.test((A) arguments[0], context)));
    }

    /** Is {@link #relay(Predicate)} with two arguments. */
    public <A, B> Rpc2<A, B> relay(Rpc2.Relay<A, B> handler) {
        return new Rpc2<>(relaying((arguments, context) -> handler.run((A) arguments[0], (B) arguments[1], context)));
    }

    private RpcField handling(BiConsumer<Object[], RpcContext> handler) {
        return new RpcField(route, cap, false, (arguments, context) -> {
            handler.accept(arguments, context);
            return false;
        });
    }

    private RpcField answering(CopyProbe.Handler handler) {
        route.requireToAuthority("be answered");
        if (!route.reliable()) {
            throw new IllegalStateException("An unreliable RPC cannot be answered");
        }
        return new RpcField(route, cap, true, handler);
    }

    private RpcField relaying(CopyProbe.Handler handler) {
        route.requireToAuthority("be relayed");
        return new RpcField(route, cap, false, handler);
    }
}

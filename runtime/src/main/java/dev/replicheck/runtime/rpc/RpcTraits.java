package dev.replicheck.runtime.rpc;

import dev.replicheck.runtime.internal.state.RpcField;
import dev.replicheck.runtime.internal.state.RpcRoute;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The declaration of an RPC so far. It ends with {@code handle} or {@code relay}, whose handler sets the arguments. */
@SuppressWarnings("unchecked") // Arguments are decoded as the types that the field declares.
public final class RpcTraits {
    private final RpcRoute route;

    RpcTraits(RpcRoute route) {
        this.route = route;
    }

    /** Lets any client that holds the entity make this call to the authority. */
    public RpcTraits fromAnyClient() {
        return new RpcTraits(route.from(RpcRoute.Callers.ANY_CLIENT));
    }

    /** Lets no client make this call to the authority. */
    public RpcTraits fromWorkersOnly() {
        return new RpcTraits(route.from(RpcRoute.Callers.WORKERS));
    }

    /** Sends the call as a datagram: it runs at most once, and may be lost or overtaken. */
    public RpcTraits unreliable() {
        return new RpcTraits(route.unreliable());
    }

    /** Declares a call without arguments. */
    public Rpc0 handle(Consumer<RpcContext> handler) {
        return new Rpc0(RpcField.handling(route, (arguments, context) -> handler.accept(context)));
    }

    /** Declares a call with one argument. */
    public <A> Rpc<A> handle(BiConsumer<A, RpcContext> handler) {
        return new Rpc<>(RpcField.handling(route, (arguments, context) -> handler.accept((A) arguments[0], context)));
    }

    /** Declares a call with two arguments. */
    public <A, B> Rpc2<A, B> handle(Rpc2.Handler<A, B> handler) {
        return new Rpc2<>(RpcField.handling(
                route, (arguments, context) -> handler.run((A) arguments[0], (B) arguments[1], context)));
    }

    /** Declares a call to the authority. If the handler returns true there, it runs on every proxy, the caller's too. */
    public Rpc0 relay(Predicate<RpcContext> handler) {
        return new Rpc0(RpcField.relaying(route, (arguments, context) -> handler.test(context)));
    }

    /** Is {@link #relay(Predicate)} with one argument. */
    public <A> Rpc<A> relay(BiPredicate<A, RpcContext> handler) {
        return new Rpc<>(RpcField.relaying(route, (arguments, context) -> handler.test((A) arguments[0], context)));
    }

    /** Is {@link #relay(Predicate)} with two arguments. */
    public <A, B> Rpc2<A, B> relay(Rpc2.Relay<A, B> handler) {
        return new Rpc2<>(RpcField.relaying(
                route, (arguments, context) -> handler.run((A) arguments[0], (B) arguments[1], context)));
    }
}

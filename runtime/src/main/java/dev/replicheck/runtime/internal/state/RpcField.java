package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.ValueTooLargeException;
import dev.replicheck.runtime.internal.Accessor;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.probe.DeclaredRpc;
import dev.replicheck.runtime.internal.state.ChunkLayout.RpcLayout;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.runtime.rpc.RpcCall;
import dev.replicheck.runtime.rpc.RpcContext;
import dev.replicheck.runtime.rpc.RpcOutcome;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The core of an RPC field: it encodes calls, sends them their way, and runs the handler. */
public final class RpcField {
    public static final Accessor<RpcField> ACCESS = new Accessor<>();

    /** The most bytes that fit in a datagram beside its envelope. */
    private static final int MAX_DATAGRAM_BODY_BYTES = 1000;

    /** Runs a call, and returns whether it is to be relayed. That counts only on the authority. */
    public interface Handler {
        boolean run(Object[] arguments, RpcContext context);
    }

    private final RpcRoute route;
    private final Handler handler;
    private @Nullable RpcLayout layout;
    private @Nullable Replica replica;
    private @Nullable DeclaredRpc info;
    private boolean despawned;
    private int id;

    private RpcField(RpcRoute route, Handler handler) {
        this.route = route;
        this.handler = handler;
    }

    public static RpcField handling(RpcRoute route, BiConsumer<Object[], RpcContext> handler) {
        return new RpcField(route, (arguments, context) -> {
            handler.accept(arguments, context);
            return false;
        });
    }

    public static RpcField relaying(RpcRoute route, Handler handler) {
        route.requireToAuthority("be relayed");
        return new RpcField(route, handler);
    }

    public int id() {
        return id;
    }

    public String name() {
        return layout == null ? "an RPC that is not spawned yet" : layout.name();
    }

    public RpcRoute route() {
        return route;
    }

    public RpcCall call(Object... arguments) {
        for (Object argument : arguments) {
            if (argument == null) {
                throw new NullPointerException("An argument of " + name() + " is null");
            }
        }
        return replica == null
                ? send(arguments)
                : replica.probe().call(requireNonNull(info), arguments, () -> send(arguments));
    }

    private RpcCall send(Object[] arguments) {
        boolean toAuthority = route.target() == RpcRoute.Target.AUTHORITY;
        if (replica == null && toAuthority && !despawned) {
            handler.run(arguments, new CallContext(null, 0, false));
            return CallHandle.ended(RpcOutcome.RAN);
        }
        if (replica == null || (toAuthority && replica.isGone())) {
            return CallHandle.ended(RpcOutcome.REFUSED);
        }
        byte[] encoded = encode(arguments);
        if (toAuthority) {
            replica.requireNotView(name());
            return replica.host().callAuthority(replica, this, encoded);
        }
        if (!replica.mayWrite(name())) {
            return CallHandle.ended(RpcOutcome.REFUSED);
        }
        String owner = replica.owner();
        Viewers viewers = route.target() == RpcRoute.Target.CLIENTS
                ? Viewers.EVERYONE
                : owner == null ? null : Viewers.chosen(List.of(owner));
        boolean sent = viewers != null
                && replica.published().emit(this, viewers, false, replica.host().caller(), encoded);
        return CallHandle.ended(sent ? RpcOutcome.UNKNOWN : RpcOutcome.REFUSED);
    }

    /**
     * Decodes a call, and returns the step that runs it on the authority and relays it if the handler says so.
     *
     * @throws MalformedDataException if the arguments do not fit
     */
    public Runnable stageOnAuthority(Caller caller, byte[] encoded) {
        Replica primary = requireNonNull(replica);
        Object[] arguments = decode(encoded);
        return () -> primary.host().guard(name(), () -> {
            boolean relay = handle(
                    primary,
                    arguments,
                    new CallContext(caller, primary.host().node().tick(), false));
            if (relay && primary.canWrite()) {
                primary.published().emit(this, Viewers.EVERYONE, true, caller, encoded);
            }
        });
    }

    void runOnProxy(@Nullable Caller caller, long tick, byte[] encoded) {
        boolean relayed = route.target() == RpcRoute.Target.AUTHORITY;
        Replica proxy = requireNonNull(replica);
        proxy.host().guard(name(), () -> handle(proxy, decode(encoded), new CallContext(caller, tick, relayed)));
    }

    void prepare(RpcLayout declared) {
        layout = declared;
    }

    void attach(Replica owner, int rpcId) {
        replica = owner;
        id = rpcId;
        info = new DeclaredRpc(
                name(),
                id,
                requireNonNull(layout).arguments(),
                route.target() == RpcRoute.Target.AUTHORITY,
                route.clients(),
                route.reliable());
    }

    void detach(boolean staysActive) {
        replica = null;
        despawned = !staysActive;
    }

    private boolean handle(Replica copy, Object[] arguments, CallContext context) {
        return copy.probe()
                .handle(
                        requireNonNull(info),
                        arguments,
                        context.from(),
                        context,
                        () -> handler.run(arguments, context));
    }

    private byte[] encode(Object[] arguments) {
        ByteWriter out = new ByteWriter();
        for (int i = 0; i < arguments.length; i++) {
            requireNonNull(layout).arguments().get(i).codec().write(arguments[i], out);
        }
        int limit = route.reliable() ? ValueType.MAX_BYTES : MAX_DATAGRAM_BODY_BYTES;
        if (out.size() > limit) {
            throw new ValueTooLargeException("The arguments of " + name() + " take " + out.size()
                    + " bytes, which passes the limit of " + limit);
        }
        return out.toByteArray();
    }

    private Object[] decode(byte[] encoded) {
        ByteReader in = new ByteReader(encoded);
        List<ValueType<Object>> types = requireNonNull(layout).arguments();
        Object[] arguments = new Object[types.size()];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = types.get(i).read(in);
        }
        in.requireEnd();
        return arguments;
    }

    /** What a handler is told. */
    private record CallContext(@Nullable Caller from, long tick, boolean isRelayed) implements RpcContext {
        @Override
        public String caller() {
            return from == null ? "" : from.name();
        }

        @Override
        public Optional<String> player() {
            return from != null && from.player() ? Optional.of(from.name()) : Optional.empty();
        }
    }
}

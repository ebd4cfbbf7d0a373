package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.codec.ValueTooLargeException;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.internal.Accessor;
import dev.replicheck.runtime.internal.codec.Shape;
import dev.replicheck.runtime.internal.codec.UntranslatableException;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.probe.CopyProbe.Handler;
import dev.replicheck.runtime.internal.probe.DeclaredRpc;
import dev.replicheck.runtime.internal.probe.DeclaredRpc.Cap;
import dev.replicheck.runtime.internal.state.ChunkLayout.RpcLayout;
import dev.replicheck.runtime.internal.wire.Answer;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.NameRule;
import dev.replicheck.runtime.internal.wire.ShapedValue;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.runtime.rpc.CallRefusedException;
import dev.replicheck.runtime.rpc.Reply;
import dev.replicheck.runtime.rpc.RpcCall;
import dev.replicheck.runtime.rpc.RpcContext;
import dev.replicheck.runtime.rpc.RpcOutcome;
import dev.replicheck.runtime.rpc.RpcReasons;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The core of an RPC field: it encodes calls, sends them their way, and runs the handler. */
public final class RpcField {
    public static final Accessor<RpcField> ACCESS = new Accessor<>();

    private static final Logger LOG = LoggerFactory.getLogger(RpcField.class);

    /** The most bytes that fit in a datagram beside its envelope. */
    private static final int MAX_DATAGRAM_BODY_BYTES = 1000;

    private static final int MAX_CHOSEN_PLAYERS = 1024;

    /** Makes a call in another way. {@code chosen} is null unless it is for chosen players. */
    public interface Detour {
        RpcCall make(@Nullable List<String> chosen, Object[] arguments);
    }

    private final RpcRoute route;
    private final @Nullable Cap cap;
    private final boolean answers;
    private final Handler handler;
    private @Nullable RpcLayout layout;
    private @Nullable Replica replica;
    private @Nullable DeclaredRpc info;
    private @Nullable Detour detour;
    private boolean despawned;
    private int id;

    public RpcField(RpcRoute route, @Nullable Cap cap, boolean answers, Handler handler) {
        this.route = route;
        this.cap = cap;
        this.answers = answers;
        this.handler = handler;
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

    public @Nullable Cap cap() {
        return cap;
    }

    public boolean takesDurableCallsOn(Replica copy) {
        return replica == copy
                && route.target() == RpcRoute.Target.AUTHORITY
                && route.reliable()
                && requireNonNull(layout).arguments().size() == 1;
    }

    /** Has an RPC that is part of no entity lead to another build's, for a test that drives both through one class. */
    public void divert(Detour other) {
        detour = other;
    }

    public ValueType<Object> argumentType(int index) {
        return requireNonNull(layout).arguments().get(index);
    }

    public RpcCall call(Object... arguments) {
        return make(null, arguments);
    }

    @SuppressWarnings("unchecked") // The answer has the type that the field declares.
    public <R> Reply<R> request(Object... arguments) {
        return (Reply<R>) make(null, arguments);
    }

    public RpcCall callFor(Collection<String> players, Object... arguments) {
        if (route.target() != RpcRoute.Target.CLIENTS) {
            throw new IllegalStateException(
                    name() + " cannot go to chosen players: only an RPC declared with Rpc.toClients() can");
        }
        players.forEach(NameRule::requireValid);
        Viewers chosen = Viewers.chosen(players);
        if (chosen.players().size() > MAX_CHOSEN_PLAYERS) {
            throw new ValueTooLargeException(name() + " can go to " + MAX_CHOSEN_PLAYERS + " chosen players at most");
        }
        return make(chosen.players(), arguments);
    }

    /**
     * Decodes a call, and returns the step that runs it on the authority and relays it if the handler says so.
     *
     * @throws MalformedDataException if the arguments do not fit
     * @throws UntranslatableException if only another build can hold them
     */
    public Supplier<Answer> stageOnAuthority(Caller caller, byte[] encoded) {
        return stage(caller, null, decode(encoded), encoded);
    }

    /** Is {@link #stageOnAuthority} for a durable call, whose argument has the shape of the build that made it. */
    public Supplier<Answer> stageDurable(Caller caller, EntityId sender, ShapedValue argument) {
        Object[] arguments = {argument.readAs(requireNonNull(info).arguments().get(0))};
        return stage(caller, sender, arguments, null);
    }

    /** Returns a call that has ended with this answer, its value decoded. */
    public CallHandle endedWith(Answer answer) {
        ValueType<Object> type = requireNonNull(layout).answer();
        ShapedValue value = answer.value();
        if (type == null || answer.outcome() != RpcOutcome.RAN) {
            return CallHandle.ended(answer);
        }
        try {
            return value == null ? CallHandle.ended(Answer.LOST) : CallHandle.ended(answer, value.readAs(type));
        } catch (MalformedDataException e) {
            LOG.warn("An answer to {} cannot be read: {}", name(), e.getMessage());
            return CallHandle.ended(Answer.LOST);
        }
    }

    /** Returns the id by which the authority of this copy knows this RPC. */
    public int idForAuthority() {
        return requireNonNull(replica).rpcs().forAuthority(this).id;
    }

    @Nullable
    ValueType<Object> answerType() {
        return requireNonNull(layout).answer();
    }

    String simpleName() {
        return requireNonNull(layout).field().getName();
    }

    /** Returns this RPC as another build declares it: the same handler, under that id and with arguments in those shapes. */
    RpcField as(int theirId, List<Shape> theirShapes) {
        RpcLayout own = requireNonNull(layout);
        List<ValueType<Object>> arguments = new ArrayList<>();
        own.arguments().forEach(argument -> arguments.add(argument.as(theirShapes.get(arguments.size()))));
        RpcField theirs = new RpcField(route, cap, answers, handler);
        theirs.layout = new RpcLayout(own.field(), own.name(), arguments, own.answer(), theirId);
        theirs.replica = replica;
        theirs.info = info;
        theirs.id = theirId;
        return theirs;
    }

    /** Runs a call, unless an argument has a constant that this build lacks. */
    void runOnProxy(@Nullable Caller caller, long tick, byte[] encoded) {
        boolean relayed = route.target() == RpcRoute.Target.AUTHORITY;
        Replica proxy = requireNonNull(replica);
        proxy.host.guard(name(), () -> {
            Object[] arguments;
            try {
                arguments = decode(encoded);
            } catch (UntranslatableException e) {
                LOG.debug("{} is not run: {}", name(), e.getMessage());
                return;
            }
            handle(proxy, arguments, new CallContext(caller, null, tick, relayed));
        });
    }

    void prepare(RpcLayout declared) {
        layout = declared;
    }

    void attach(Replica owner, int rpcId) {
        replica = owner;
        id = rpcId;
        info = new DeclaredRpc(
                name(),
                requireNonNull(layout).arguments(),
                layout.answer(),
                route.target() == RpcRoute.Target.AUTHORITY,
                route.clients(),
                route.reliable(),
                cap);
    }

    void detach(boolean staysActive) {
        replica = null;
        despawned = !staysActive;
    }

    private RpcCall make(@Nullable List<String> chosen, Object[] arguments) {
        for (Object argument : arguments) {
            if (argument == null) {
                throw new NullPointerException("An argument of " + name() + " is null");
            }
        }
        if (detour != null) {
            return detour.make(chosen, arguments);
        }
        Replica copy = replica;
        return copy == null
                ? runUnattached(arguments)
                : copy.probe().call(requireNonNull(info), arguments, chosen, () -> send(copy, chosen, arguments));
    }

    private RpcCall runUnattached(Object[] arguments) {
        if (despawned || route.target() != RpcRoute.Target.AUTHORITY) {
            return CallHandle.refused(despawned ? RpcReasons.GONE : RpcReasons.NOT_SENT);
        }
        try {
            Object result = handler.run(arguments, new CallContext(null, null, 0, false));
            return CallHandle.ended(Answer.RAN, answers ? result : null);
        } catch (CallRefusedException e) {
            return CallHandle.refused(e.reason());
        }
    }

    private RpcCall send(Replica copy, @Nullable List<String> chosen, Object[] arguments) {
        if (route.target() == RpcRoute.Target.AUTHORITY) {
            copy.host.requireOwnThread();
            copy.requireNotView(name());
            RpcField spoken = copy.rpcs().forAuthority(this);
            byte[] encoded;
            try {
                encoded = spoken.encode(arguments);
            } catch (UntranslatableException e) {
                return CallHandle.refused(RpcReasons.NOT_UNDERSTOOD);
            }
            return copy.host.callAuthority(copy, spoken, encoded);
        }
        byte[] encoded = encode(arguments);
        if (!copy.mayWrite(name())) {
            return CallHandle.refused(RpcReasons.NOT_ALLOWED);
        }
        List<String> players = route.target() == RpcRoute.Target.OWNER
                ? Optional.ofNullable(copy.owner()).stream().toList()
                : chosen;
        Viewers viewers = players == null ? Viewers.EVERYONE : Viewers.chosen(players);
        boolean sent = (players == null || !players.isEmpty())
                && copy.published().emit(this, viewers, false, copy.host.caller(), encoded);
        return sent ? CallHandle.ended(Answer.SENT) : CallHandle.refused(RpcReasons.NOT_SENT);
    }

    private Supplier<Answer> stage(
            Caller caller, @Nullable EntityId sender, Object[] arguments, byte @Nullable [] encoded) {
        Replica primary = requireNonNull(replica);
        ValueType<Object> answer = requireNonNull(layout).answer();
        return () -> {
            try {
                Object result = handle(
                        primary,
                        arguments,
                        new CallContext(caller, sender, primary.host.node().tick(), false));
                if (answer != null) {
                    requireNonNull(result, "The handler answered null");
                    return new Answer(RpcOutcome.RAN, null, ShapedValue.of(answer, result));
                }
                if ((Boolean) result && primary.canWrite()) {
                    primary.published()
                            .emit(this, Viewers.EVERYONE, true, caller, encoded != null ? encoded : encode(arguments));
                }
                return Answer.RAN;
            } catch (CallRefusedException e) {
                return Answer.refused(e.reason());
            } catch (Throwable e) {
                primary.events.failed(name(), e);
                return Answer.FAILED;
            }
        };
    }

    private Object handle(Replica copy, Object[] arguments, CallContext context) {
        return copy.probe.handle(requireNonNull(info), arguments, context.from, context, handler);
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
    private record CallContext(
            @Nullable Caller from, @Nullable EntityId senderId, long tick, boolean isRelayed) implements RpcContext {
        @Override
        public String caller() {
            return from == null ? "" : from.name();
        }

        @Override
        public <T extends Component> Optional<EntityRef<T>> sender() {
            return senderId == null ? Optional.empty() : Optional.of(new EntityRef<>(senderId));
        }

        @Override
        public Optional<String> player() {
            return from != null && from.player() ? Optional.of(from.name()) : Optional.empty();
        }
    }
}

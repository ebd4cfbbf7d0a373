package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.internal.Accessor;
import dev.replicheck.runtime.internal.codec.TypeRef;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.probe.DeclaredDurableRpc;
import dev.replicheck.runtime.internal.schema.DeclaredMember;
import dev.replicheck.runtime.internal.wire.Answer;
import dev.replicheck.runtime.internal.wire.ShapedValue;
import dev.replicheck.runtime.rpc.DurableRpc.OutcomeHandler;
import dev.replicheck.runtime.rpc.RpcReasons;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The core of a durable RPC's field: it hands calls to the worker, finds their RPC on a target, and tells outcomes. */
public final class DurableField {
    public static final Accessor<DurableField> ACCESS = new Accessor<>();

    /**
     * A durable RPC as its class declares it.
     *
     * @param names the current one, such as {@code Bag.gift}, and then former ones
     */
    record Declared(Field field, List<String> names, DeclaredDurableRpc rpc) {
        static Declared of(
                String chunk, List<String> formerChunks, Field field, TypeRef target, ValueType<Object> argument) {
            Persist persist = field.getAnnotation(Persist.class);
            List<String> fieldNames = new ArrayList<>(List.of(field.getName()));
            fieldNames.addAll(persist == null ? List.of() : List.of(persist.formerly()));
            List<String> names = Stream.concat(Stream.of(chunk), formerChunks.stream())
                    .flatMap(owner -> fieldNames.stream().map(name -> name.contains(".") ? name : owner + "." + name))
                    .distinct()
                    .toList();
            return new Declared(
                    field,
                    names,
                    new DeclaredDurableRpc(names.get(0), target.raw().asSubclass(Component.class), argument));
        }

        DeclaredMember declare() {
            Persist persist = field.getAnnotation(Persist.class);
            return new DeclaredMember(
                    DeclaredMember.Kind.RPC,
                    field.getName(),
                    persist == null ? List.of() : List.of(persist.formerly()),
                    List.of(rpc.argument().shape()),
                    false,
                    Audience.WORKERS,
                    List.of(DeclaredMember.DURABLE));
        }
    }

    private final Function<Component, Object> selector;
    private final OutcomeHandler<Component, Object, Object> handler;
    private @Nullable Declared declared;
    private @Nullable Replica replica;
    private boolean isHearing;
    private boolean isRefusingAtOnce;

    public DurableField(Function<Component, Object> selector, OutcomeHandler<Component, Object, Object> handler) {
        this.selector = selector;
        this.handler = handler;
    }

    public String name() {
        return declared == null ? "A durable RPC" : declared.names.get(0);
    }

    public List<String> names() {
        return requireNonNull(declared).names;
    }

    public void send(EntityId target, Object argument) {
        requireNonNull(argument, () -> "The argument of " + name() + " is null");
        Replica sender = replica;
        if (sender == null) {
            throw new IllegalStateException(name() + " cannot send while its entity is not spawned");
        }
        if (!sender.mayWrite(name())) {
            return;
        }
        ShapedValue encoded = ShapedValue.of(info().argument(), argument);
        if (isRefusingAtOnce) {
            throw new IllegalStateException(name() + " sends again on hearing that it cannot send, without end");
        }
        sender.probe().sending(info(), target, argument);
        // Code that gives away all that an entity has and despawns it must not do so twice.
        boolean isOver = sender.isDespawning() && !isHearing;
        if (isOver || !sender.host.durableCalls().offer(sender, this, target, encoded)) {
            isRefusingAtOnce = true;
            hear(target, argument, null, Answer.refused(RpcReasons.NOT_SENT));
            isRefusingAtOnce = false;
        }
    }

    public int underWay() {
        if (replica == null || replica.authority() == null) {
            throw new IllegalStateException(name() + " knows its calls only on its entity's authority");
        }
        return replica.host.durableCalls().countUnderWay(replica, this);
    }

    /** Returns a call's argument, or throws {@link MalformedDataException} if this build cannot hold it. */
    public Object read(ShapedValue argument) {
        return argument.readAs(info().argument());
    }

    /** Returns the RPC that this calls on a copy of the target, or null if that has none. */
    public @Nullable RpcField rpcOn(Replica target) {
        Component component = target.entity().find(info().target()).orElse(null);
        try {
            RpcField rpc = component == null ? null : RpcField.ACCESS.get(selector.apply(component));
            if (rpc != null && !rpc.takesDurableCallsOn(target)) {
                throw new IllegalStateException(
                        rpc.name() + " is not a reliable RPC to the authority of '" + target.name() + "'");
            }
            return rpc;
        } catch (RuntimeException e) {
            target.events.failed("the choice of the RPC that " + name() + " calls", e);
            return null;
        }
    }

    /** Runs the sender's handler. The RPC is needed only to read an answer's value. */
    public void hear(EntityId target, Object argument, @Nullable RpcField rpc, Answer answer) {
        Replica sender = requireNonNull(replica);
        CallHandle call = rpc == null ? CallHandle.ended(answer) : rpc.endedWith(answer);
        boolean wasHearing = isHearing;
        isHearing = true;
        sender.host.guard(name(), () -> {
            sender.probe().hearing(info(), target, argument, rpc == null ? null : rpc.answerType(), call);
            handler.ended(new EntityRef<>(target), argument, call);
        });
        isHearing = wasHearing;
    }

    void prepare(Declared declaration) {
        declared = declaration;
    }

    void attach(@Nullable Replica owner) {
        replica = owner;
    }

    private DeclaredDurableRpc info() {
        return requireNonNull(declared).rpc;
    }
}

package dev.replicheck.testkit.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.codec.Translation;
import dev.replicheck.runtime.internal.codec.TypeRef;
import dev.replicheck.runtime.internal.codec.UntranslatableException;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.state.FieldLayout;
import dev.replicheck.runtime.internal.state.ReplicatedField;
import dev.replicheck.runtime.internal.state.RpcField;
import dev.replicheck.runtime.rpc.DurableRpc;
import dev.replicheck.testkit.internal.schema.Names;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An object of one build's class that leads to a live component of another's, so that one test can drive both.
 *
 * <p>Their fields are paired by name. One of the same type in both is the live component's very object, and so is all
 * that they inherit from a common class, which is what ties the stand-in to the entity. A map, variable or RPC whose
 * types differ stays the stand-in's own: it is filled with translated values, and passes on what is written or called.
 * One that the live component lacks keeps its default, and fails the run if it is used to act.
 */
final class StandIn<T extends Component> {
    private record Member(Field field, TypeRef type) {}

    private final T component;
    private final Component real;
    private final String node;
    private final Consumer<Throwable> fail;

    /** These pass on the writes that raise no event. */
    private final List<Runnable> flushes = new ArrayList<>();

    private final List<Runnable> follows = new ArrayList<>();
    private boolean isCopying;

    StandIn(T blank, Component real, String node, Consumer<Throwable> fail) {
        this.component = blank;
        this.real = real;
        this.node = node;
        this.fail = fail;
        List<Member> ours = membersOf(blank);
        List<Member> theirs = membersOf(real);
        for (Member member : List.copyOf(ours)) {
            if (member.field().getDeclaringClass().isInstance(real)) {
                share(member.field(), member.field());
                ours.remove(member);
                theirs.removeIf(it -> it.field().equals(member.field()));
            }
        }
        List<@Nullable Member> partners = Names.pair(
                ours.stream().map(it -> Names.ofMember(it.field())).toList(), theirs, it -> Names.ofMember(it.field()));
        for (int i = 0; i < ours.size(); i++) {
            join(ours.get(i), partners.get(i));
        }
    }

    T component() {
        return component;
    }

    /** The component, whose own fields from now on change as the live ones do. */
    T following() {
        follows.forEach(Runnable::run);
        return component;
    }

    /** Passes on what was written to plain fields and data sets. */
    void flush() {
        flushes.forEach(Runnable::run);
    }

    @SuppressWarnings("unchecked") // Whatever goes into a field has been decoded by that field's own codec.
    private void join(Member ours, @Nullable Member theirs) {
        if (theirs != null && areInterchangeable(ours.type(), theirs.type())) {
            share(ours.field(), theirs.field());
            return;
        }
        String name = ours.field().getName();
        Object own = read(ours.field(), component);
        Object live = (theirs != null && ours.type().raw() == theirs.type().raw()) ? read(theirs.field(), real) : null;
        if (own instanceof NetworkMap<?, ?> map) {
            joinMaps(name, (NetworkMap<Object, Object>) map, (NetworkMap<Object, Object>) live);
        } else if (own instanceof NetworkVariable<?> variable) {
            joinVariables(name, (NetworkVariable<Object>) variable, (NetworkVariable<Object>) live);
        } else if (own instanceof DataSet<?> set) {
            joinDataSets(name, (DataSet<Object>) set, (DataSet<Object>) live);
        } else if (own != null && RpcField.ACCESS.find(own) != null) {
            joinRpcs(name, RpcField.ACCESS.get(own), live == null ? null : RpcField.ACCESS.get(live));
        }
    }

    private void share(Field ours, Field theirs) {
        Object value = read(theirs, real);
        write(ours, component, value);
        if (!Modifier.isFinal(ours.getModifiers())) {
            flushes.add(() -> {
                Object now = read(ours, component);
                if (!Objects.equals(now, value)) {
                    write(theirs, real, now);
                }
            });
        }
    }

    private void joinMaps(String name, NetworkMap<Object, Object> own, @Nullable NetworkMap<Object, Object> live) {
        if (live == null) {
            own.onChanged(change -> fail.accept(lacks(name)));
            return;
        }
        Bridge keys = new Bridge(
                name,
                requireNonNull(layoutOf(own).keys()),
                requireNonNull(layoutOf(live).keys()));
        Bridge values = new Bridge(name, layoutOf(own).values(), layoutOf(live).values());
        BiConsumer<Object, @Nullable Object> copyIn = (liveKey, liveValue) -> copying(() -> {
            Object key = keys.in(liveKey);
            Object value = liveValue == null ? null : values.in(liveValue);
            if (key != null && value != null) {
                own.put(key, value);
            } else if (key != null) {
                own.remove(key);
            }
        });
        own.clear();
        live.forEach(copyIn);
        follows.add(() -> live.onChanged(change -> copyIn.accept(change.key(), change.newValue())));
        own.onChanged(change -> passOn(() -> {
            Object key = keys.out(change.key(), null);
            if (change.newValue() == null) {
                live.remove(key);
            } else {
                live.put(key, values.out(change.newValue(), live.get(key)));
            }
        }));
    }

    private void joinVariables(String name, NetworkVariable<Object> own, @Nullable NetworkVariable<Object> live) {
        if (live == null) {
            own.onChanged((before, after) -> fail.accept(lacks(name)));
            return;
        }
        Bridge values = new Bridge(name, layoutOf(own).values(), layoutOf(live).values());
        Object initial = own.get();
        Runnable copyIn = () -> copying(() -> own.set(Objects.requireNonNullElse(values.in(live.get()), initial)));
        copyIn.run();
        follows.add(() -> live.onChanged((before, after) -> copyIn.run()));
        own.onChanged((before, after) -> passOn(() -> live.set(values.out(after, live.get()))));
    }

    private void joinDataSets(String name, DataSet<Object> own, @Nullable DataSet<Object> live) {
        Bridge values = live == null
                ? null
                : new Bridge(name, layoutOf(own).values(), layoutOf(live).values());
        if (live != null) {
            own.set(Objects.requireNonNullElse(requireNonNull(values).in(live.get()), own.get()));
        }
        Object before = own.get();
        flushes.add(() -> {
            if (own.get() != before) {
                if (live == null) {
                    throw lacks(name);
                }
                live.set(requireNonNull(values).out(own.get(), live.get()));
            }
        });
    }

    private void joinRpcs(String name, RpcField own, @Nullable RpcField live) {
        own.divert((players, arguments) -> {
            if (live == null) {
                throw lacks(name);
            }
            Object[] translated = new Object[arguments.length];
            for (int i = 0; i < arguments.length; i++) {
                translated[i] = new Bridge(name, own.argumentType(i), live.argumentType(i)).out(arguments[i], null);
            }
            return players == null ? live.call(translated) : live.callFor(players, translated);
        });
    }

    private void copying(Runnable write) {
        isCopying = true;
        try {
            write.run();
        } finally {
            isCopying = false;
        }
    }

    /** This runs in a listener, where an exception would only be logged. */
    private void passOn(Runnable write) {
        try {
            if (!isCopying) {
                write.run();
            }
        } catch (RuntimeException e) {
            fail.accept(e);
        }
    }

    private IllegalStateException lacks(String what) {
        String type = component.getClass().getSimpleName();
        return new IllegalStateException("The test uses " + what + " of "
                + real.entity().name() + " on " + node
                + ", whose build has no such thing in its " + real.getClass().getSimpleName()
                + ". To act only where the build has it, go through it.entity().find(" + type + ".class)");
    }

    /** A durable RPC's first type only names its target, which is of another class in each build. */
    private static boolean areInterchangeable(TypeRef ours, TypeRef theirs) {
        return (ours.raw() == DurableRpc.class && theirs.raw() == DurableRpc.class)
                ? ours.arguments().get(1).equals(theirs.arguments().get(1))
                : ours.equals(theirs);
    }

    private static FieldLayout layoutOf(Object field) {
        return ReplicatedField.of(field).layout();
    }

    private static List<Member> membersOf(Component holder) {
        List<Member> members = new ArrayList<>();
        for (TypeRef type = TypeRef.of(holder.getClass()); type != null; type = type.superclass()) {
            for (Field field : type.raw().getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
                    members.add(new Member(field, type.resolve(field.getGenericType())));
                }
            }
        }
        return members;
    }

    private static @Nullable Object read(Field field, Object holder) {
        try {
            return field.get(holder);
        } catch (IllegalAccessException e) {
            throw new LinkageError(field + " was made accessible", e);
        }
    }

    private static void write(Field field, Object holder, @Nullable Object value) {
        try {
            field.set(holder, value);
        } catch (IllegalAccessException e) {
            throw new LinkageError(field + " was made accessible", e);
        }
    }

    /** Translates between the stand-in's type and the live one, as nodes of the two builds would. */
    private final class Bridge {
        private final String name;
        private final ValueType<Object> own;
        private final ValueType<Object> live;

        Bridge(String name, ValueType<Object> own, ValueType<Object> live) {
            this.name = name;
            this.own = own;
            this.live = live;
        }

        /** Null for a value that the stand-in's build cannot express. */
        @Nullable
        Object in(Object value) {
            try {
                return own.decode(Translation.partial(live.shape(), own.shape()).apply(live.encode(value)));
            } catch (UntranslatableException e) {
                return null;
            }
        }

        Object out(Object value, @Nullable Object replaced) {
            try {
                return live.decode(Translation.whole(own.shape(), live.shape())
                        .replacing(own.encode(value), replaced == null ? null : live.encode(replaced)));
            } catch (UntranslatableException e) {
                throw lacks(value + " for " + name);
            }
        }
    }
}

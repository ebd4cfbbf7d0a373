package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.OwnerEvent;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.SyncHistory;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.internal.codec.Shape;
import dev.replicheck.runtime.internal.codec.TypeRef;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.codec.ValueTypes;
import dev.replicheck.runtime.internal.schema.DeclaredMember;
import dev.replicheck.runtime.internal.schema.Pairing;
import dev.replicheck.runtime.reflect.Setting;
import dev.replicheck.runtime.rpc.DurableRpc;
import dev.replicheck.runtime.rpc.Request;
import dev.replicheck.runtime.rpc.Request0;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.runtime.rpc.Rpc2;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The replicated fields of one class, in an order that is the same on every node. */
public final class ChunkLayout {
    /** How many fields, and how many RPCs, a chunk may have. */
    static final int MAX_MEMBERS = Pairing.MAX_FIELDS;

    private static final List<Class<?>> STATE_TYPES = List.of(NetworkMap.class, NetworkVariable.class, DataSet.class);
    private static final List<Class<?>> RPC_TYPES =
            List.of(Rpc0.class, Rpc.class, Rpc2.class, Request0.class, Request.class, DurableRpc.class);

    private final String name;
    private final List<String> formerNames;
    private final List<Field> possibleMaps = new ArrayList<>();
    private final List<FieldLayout> fields = new ArrayList<>();
    private final List<RpcLayout> rpcs = new ArrayList<>();
    private final List<DurableField.Declared> durables = new ArrayList<>();
    private final Set<String> names = new HashSet<>();
    private boolean hasDataSet;
    private boolean ticks;
    private boolean hearsOwner;

    private ChunkLayout(String name, List<String> formerNames) {
        this.name = name;
        this.formerNames = formerNames;
    }

    /** Reads a class, or throws {@link IllegalArgumentException} naming the class and field that are wrong. */
    public static ChunkLayout of(String name, List<String> formerNames, Class<?> holder, ValueTypes values) {
        ChunkLayout layout = new ChunkLayout(name, formerNames);
        for (TypeRef type = TypeRef.of(holder);
                type != null && type.raw() != NetworkBehaviour.class && type.raw() != ReplicaChunk.class;
                type = type.superclass()) {
            layout.addDeclared(type, values);
            if (NetworkBehaviour.class.isAssignableFrom(holder)) {
                layout.ticks |= declares(type.raw(), "onNetworkTick", Duration.class);
                layout.hearsOwner |= declares(type.raw(), "onOwnerEvent", OwnerEvent.class);
            }
        }

        layout.fields.sort((one, other) -> (one.keys() == null) == (other.keys() == null)
                ? one.name().compareTo(other.name())
                : one.keys() == null ? -1 : 1);
        layout.rpcs.sort((one, other) -> one.name().compareTo(other.name()));
        if (layout.fields.size() > MAX_MEMBERS || layout.rpcs.size() > MAX_MEMBERS) {
            throw new IllegalArgumentException(name + " has more than " + MAX_MEMBERS + " replicated fields or RPCs");
        }
        return layout;
    }

    /** Throws if a component that is no behaviour declares a field as a behaviour would. It would only work locally. */
    public static void requireNone(Class<?> component) {
        for (Class<?> type = component; type != null; type = type.getSuperclass()) {
            for (Field field : sortedFields(type)) {
                boolean replicable = STATE_TYPES.contains(field.getType()) || RPC_TYPES.contains(field.getType());
                // One that is not final may just point at a field of another component.
                if (isAnnotated(field) || (replicable && Modifier.isFinal(field.getModifiers()))) {
                    throw new IllegalArgumentException(type.getSimpleName() + "." + field.getName()
                            + " cannot be replicated: its class must extend NetworkBehaviour, or keep it in a chunk"
                            + hintFor(field));
                }
            }
        }
    }

    /** Returns whether an instance can say more about the members than the class does. */
    public boolean hasTraits() {
        return !rpcs.isEmpty() || hasDataSet;
    }

    /** Declares the fields and then the RPCs, given what {@link Chunk#traits} says of an instance if there is one. */
    public List<DeclaredMember> members(@Nullable List<List<String>> traits) {
        List<DeclaredMember> members = new ArrayList<>();
        for (FieldLayout field : fields) {
            List<String> assumed = field.field().getType() == DataSet.class ? DeclaredMember.UNKNOWN_TRAITS : List.of();
            members.add(field.declare(traits == null ? assumed : traits.get(members.size())));
        }
        for (RpcLayout rpc : rpcs) {
            members.add(rpc.declare(traits == null ? DeclaredMember.UNKNOWN_TRAITS : traits.get(members.size())));
        }
        durables.forEach(durable -> members.add(durable.declare()));
        return members;
    }

    String name() {
        return name;
    }

    public List<FieldLayout> fields() {
        return fields;
    }

    /** Returns the fields that do not replicate, though their type would let them hold a {@link NetworkMap}. */
    List<Field> possibleMaps() {
        return possibleMaps;
    }

    List<RpcLayout> rpcs() {
        return rpcs;
    }

    List<DurableField.Declared> durables() {
        return durables;
    }

    /** Returns whether the class overrides {@code onNetworkTick}. */
    boolean ticks() {
        return ticks;
    }

    /** Returns whether the class overrides {@code onOwnerEvent}. */
    boolean hearsOwner() {
        return hearsOwner;
    }

    private static boolean declares(Class<?> type, String hook, Class<?> parameter) {
        for (Method method : type.getDeclaredMethods()) {
            if (method.getName().equals(hook)
                    && Arrays.equals(method.getParameterTypes(), new Class<?>[] {parameter})) {
                return true;
            }
        }
        return false;
    }

    private void addDeclared(TypeRef type, ValueTypes values) {
        for (Field field : sortedFields(type.raw())) {
            try {
                add(field, type, values);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(
                        type.raw().getSimpleName() + "." + field.getName() + " cannot be replicated: " + e.getMessage(),
                        e);
            }
        }
    }

    private void add(Field field, TypeRef owner, ValueTypes values) {
        boolean state = STATE_TYPES.contains(field.getType());
        boolean durable = field.getType() == DurableRpc.class;
        if (!state && isAnnotated(field) && !(durable && field.isAnnotationPresent(Persist.class))) {
            throw new IllegalArgumentException(
                    "its annotation applies only to a NetworkMap, a NetworkVariable or a DataSet" + hintFor(field));
        }
        if (!state && !RPC_TYPES.contains(field.getType())) {
            if (field.getType().isAssignableFrom(NetworkMap.class) && field.trySetAccessible()) {
                possibleMaps.add(field);
            }
            return;
        }
        if (Modifier.isStatic(field.getModifiers())) {
            throw new IllegalArgumentException("it is static");
        }
        if (!Modifier.isFinal(field.getModifiers())) {
            throw new IllegalArgumentException("it is not final");
        }
        if (!names.add(field.getName())) {
            throw new IllegalArgumentException("a subclass has a replicated field of the same name");
        }
        List<TypeRef> arguments = owner.resolve(field.getGenericType()).arguments();
        if (arguments.size() != field.getType().getTypeParameters().length) {
            throw new IllegalArgumentException("it has no type arguments");
        }
        field.setAccessible(true);
        if (durable) {
            durables.add(
                    DurableField.Declared.of(name, formerNames, field, arguments.get(0), values.of(arguments.get(1))));
            return;
        }
        List<ValueType<Object>> types = arguments.stream().map(values::of).toList();
        if (state) {
            hasDataSet |= field.getType() == DataSet.class;
            fields.add(FieldLayout.of(name, field, types));
        } else if (field.getType() == Request0.class || field.getType() == Request.class) {
            int last = types.size() - 1;
            rpcs.add(new RpcLayout(field, name + "." + field.getName(), types.subList(0, last), types.get(last)));
        } else {
            rpcs.add(new RpcLayout(field, name + "." + field.getName(), types, null));
        }
    }

    private static Field[] sortedFields(Class<?> type) {
        Field[] fields = type.getDeclaredFields();
        Arrays.sort(fields, (one, other) -> one.getName().compareTo(other.getName()));
        return fields;
    }

    private static String hintFor(Field field) {
        Persist persist = field.getAnnotation(Persist.class);
        if (persist == null || !field.isAnnotationPresent(Setting.class) || STATE_TYPES.contains(field.getType())) {
            return "";
        }
        return ". A plain setting is saved without @Persist"
                + (persist.formerly().length == 0
                        ? ""
                        : "; to rename its field, write @Setting(name = \"" + persist.formerly()[0] + "\")");
    }

    private static boolean isAnnotated(Field field) {
        return field.isAnnotationPresent(Persist.class)
                || field.isAnnotationPresent(VisibleTo.class)
                || field.isAnnotationPresent(SyncHistory.class);
    }

    /** An RPC as its class declares it. */
    record RpcLayout(
            Field field,
            String name,
            List<ValueType<Object>> arguments,
            @Nullable ValueType<Object> answer,
            int id) {
        RpcLayout(Field field, String name, List<ValueType<Object>> arguments, @Nullable ValueType<Object> answer) {
            this(field, name, arguments, answer, RpcSignatures.idOf(name, shapesOf(arguments, answer)));
        }

        DeclaredMember declare(List<String> route) {
            List<String> traits = new ArrayList<>(route);
            if (answer != null && !route.equals(DeclaredMember.UNKNOWN_TRAITS)) {
                traits.add("answers");
            }
            Audience clients = traits.contains(RpcRoute.FROM_WORKERS_ONLY) ? Audience.WORKERS : Audience.EVERYONE;
            return new DeclaredMember(
                    DeclaredMember.Kind.RPC,
                    field.getName(),
                    List.of(),
                    shapesOf(arguments, answer),
                    false,
                    clients,
                    traits);
        }

        private static List<Shape> shapesOf(List<ValueType<Object>> arguments, @Nullable ValueType<Object> answer) {
            return Stream.concat(arguments.stream(), Stream.ofNullable(answer))
                    .map(ValueType::shape)
                    .toList();
        }
    }
}

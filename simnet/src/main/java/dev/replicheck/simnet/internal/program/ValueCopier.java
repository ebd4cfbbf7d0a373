package dev.replicheck.simnet.internal.program;

import dev.replicheck.simnet.internal.agent.JdkAccess;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Copies values between a test and a program, each of which has its own copy of the test's classes.
 *
 * <p>An object whose class differs on the other side is rebuilt there, field by field, and a constant of an enum is
 * looked up. On the way to the test, the JDK's containers are searched for such objects too.
 */
public final class ValueCopier {
    private static final int DEEPEST = 300;

    private final ClassLoader loader;
    private final boolean intoContainers;
    private int depth;

    private ValueCopier(ClassLoader loader, boolean intoContainers) {
        this.loader = loader;
        this.intoContainers = intoContainers;
    }

    /** Objects of shared classes stay the same objects, so that the test sees what the program does to them. */
    static @Nullable Object toProgram(@Nullable Object value, ClassLoader loader) {
        return new ValueCopier(loader, false).copy(value);
    }

    /** What the calling thread hands to its test, in the test's classes. Only a program's values need a copy. */
    public static @Nullable Object toTest(@Nullable Object value) {
        ProgramThread thread = ProgramThread.of(Thread.currentThread());
        return thread == null || value == null
                ? value
                : ProgramThread.outside(
                        () -> new ValueCopier(thread.process.loader().getParent(), true).copyOfObject(value));
    }

    private @Nullable Object copy(@Nullable Object value) {
        if (value == null || value.getClass().isHidden()) {
            return value;
        }
        if (++depth > DEEPEST) {
            throw new IllegalArgumentException(
                    "A " + value.getClass().getName() + " is part of a ring, or nested more than " + DEEPEST
                            + " deep, so it cannot pass between a program and its test.");
        }
        Object copy = copyOfObject(value);
        depth--;
        return copy;
    }

    @SuppressWarnings("EnumOrdinal") // two copies of one enum
    private Object copyOfObject(Object value) {
        if (value instanceof Class<?> type) {
            return counterpart(type);
        }
        if (value instanceof Enum<?> constant) {
            return counterpart(constant.getDeclaringClass()).getEnumConstants()[constant.ordinal()];
        }
        Class<?> type = counterpart(value.getClass());
        if (intoContainers && value instanceof Object[] array) {
            return copies(Arrays.asList(array)).toArray((Object[]) Array.newInstance(type.getComponentType(), 0));
        }
        if (type != value.getClass() || (intoContainers && type.isRecord())) {
            return rebuild(value, type);
        }
        return intoContainers ? copyOfContainer(value) : value;
    }

    /** A container that holds only shared values is kept, since a field may need its very class. */
    private Object copyOfContainer(Object value) {
        if (value instanceof Collection<?> collection) {
            List<@Nullable Object> copies = copies(collection);
            return areSame(collection, copies) ? value : value instanceof Set ? new LinkedHashSet<>(copies) : copies;
        }
        if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
            map.forEach((key, held) -> copy.put(copy(key), copy(held)));
            return areSame(map.keySet(), copy.keySet()) && areSame(map.values(), copy.values()) ? value : copy;
        }
        return value instanceof Optional<?> optional ? optional.map(this::copy) : value;
    }

    private List<@Nullable Object> copies(Collection<?> values) {
        List<@Nullable Object> copies = new ArrayList<>();
        values.forEach(value -> copies.add(copy(value)));
        return copies;
    }

    private static boolean areSame(Collection<?> values, Collection<?> copies) {
        Iterator<?> copy = copies.iterator();
        return values.stream().allMatch(value -> copy.hasNext() && copy.next() == value);
    }

    private Object rebuild(Object value, Class<?> type) {
        List<@Nullable Object> values = new ArrayList<>();
        for (Field field : fieldsOf(value.getClass())) {
            values.add(copy(valueOf(field, value)));
        }
        List<Field> fields = fieldsOf(type);
        if (type.isRecord()) {
            Class<?>[] types = fields.stream().map(Field::getType).toArray(Class<?>[]::new);
            return JdkAccess.call(JdkAccess.constructor(type, types).asFixedArity(), values.toArray());
        }
        Object copy = JdkAccess.call(JdkAccess.unsafe("allocateInstance", Object.class, Class.class), type);
        for (int i = 0; i < fields.size(); i++) {
            Field field = fields.get(i);
            JdkAccess.call(
                    JdkAccess.setter(field.getDeclaringClass(), field.getName(), field.getType()), copy, values.get(i));
        }
        return copy;
    }

    private Class<?> counterpart(Class<?> type) {
        try {
            return type.isPrimitive() ? type : Class.forName(type.getName(), false, loader);
        } catch (ClassNotFoundException madeAtRunTime) {
            return type;
        }
    }

    static List<Field> fieldsOf(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> at = type; at != null; at = at.getSuperclass()) {
            fields.addAll(List.of(at.getDeclaredFields()));
        }
        fields.removeIf(field -> Modifier.isStatic(field.getModifiers()));
        return fields;
    }

    static @Nullable Object valueOf(Field field, Object owner) {
        return JdkAccess.field(field.getDeclaringClass(), field.getName(), field.getType())
                .get(owner);
    }
}

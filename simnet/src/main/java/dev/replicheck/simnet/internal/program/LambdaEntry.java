package dev.replicheck.simnet.internal.program;

import dev.replicheck.simnet.internal.agent.JdkAccess;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A lambda as a program. Its body is a method of the test's class, so a process runs its own copy of that method. What
 * the lambda captured is handed over as it is if its class is shared, and copied if it cannot change.
 */
final class LambdaEntry implements EntryPoint {
    private static final int DEEPEST = 32;

    private final Class<?> home;
    private final SerializedLambda lambda;

    /** {@code isShared} says whether a process uses the test's own copy of a class. */
    LambdaEntry(Serializable code, Predicate<Class<?>> isShared) {
        if (!code.getClass().isHidden()) {
            throw new IllegalArgumentException(
                    "Launch a lambda, a method reference or a class with a main method, and not" + " an instance of "
                            + code.getClass().getName() + ".");
        }
        home = code.getClass().getNestHost();
        lambda = (SerializedLambda)
                JdkAccess.call(JdkAccess.method(code.getClass(), "writeReplace", Object.class), code);
        for (int i = 0; i < lambda.getCapturedArgCount(); i++) {
            requireFit(lambda.getCapturedArg(i), isShared, true, 0);
        }
    }

    @Override
    public String name() {
        return "the lambda";
    }

    @Override
    public Class<?> home() {
        return home;
    }

    @Override
    public void run(ClassLoader loader) throws Throwable {
        Class<?> owner = Class.forName(lambda.getImplClass().replace('/', '.'), false, loader);
        MethodType type = MethodType.fromMethodDescriptorString(lambda.getImplMethodSignature(), loader);
        MethodHandles.Lookup lookup = JdkAccess.lookup();
        MethodHandle body = switch (lambda.getImplMethodKind()) {
            case MethodHandleInfo.REF_invokeStatic -> lookup.findStatic(owner, lambda.getImplMethodName(), type);
            case MethodHandleInfo.REF_newInvokeSpecial -> lookup.findConstructor(owner, type);
            default -> lookup.findVirtual(owner, lambda.getImplMethodName(), type);
        };
        List<@Nullable Object> captured = new ArrayList<>();
        for (int i = 0; i < lambda.getCapturedArgCount(); i++) {
            captured.add(carryOver(lambda.getCapturedArg(i), loader));
        }
        body.asFixedArity().invokeWithArguments(captured);
    }

    private static void requireFit(@Nullable Object value, Predicate<Class<?>> isShared, boolean mayCopy, int depth) {
        if (value == null || (depth > DEEPEST && !mayCopy)) {
            return;
        }
        if (depth > DEEPEST) {
            throw new IllegalArgumentException("The lambda uses objects that nest more than " + DEEPEST + " deep.");
        }
        Class<?> type = value.getClass();
        if (isShared.test(type)) {
            contentsOf(value).forEach(inner -> requireFit(inner, isShared, false, depth + 1));
        } else if (mayCopy && isImmutable(type, isShared)) {
            fieldsOf(type).forEach(field -> requireFit(valueOf(field, value), isShared, true, depth + 1));
        } else if (!(mayCopy && value instanceof Enum)) {
            throw new IllegalArgumentException(
                    "The lambda uses " + Monitors.describe(value) + " of the test's, but a"
                            + " program has its own copy of that class. Make the object inside the lambda. A lambda can capture"
                            + " objects of the JDK and of Replicheck, enums, and objects whose fields are final and hold only the"
                            + " like. If that is the test's instance, copy its fields to local variables, and make methods static.");
        }
    }

    private static boolean isImmutable(Class<?> type, Predicate<Class<?>> isShared) {
        Class<?> base = type;
        while (!isShared.test(base) && !base.isArray()) {
            base = base.getSuperclass();
        }
        return (base == Object.class || base == Record.class)
                && !type.isHidden()
                && fieldsOf(type).stream().allMatch(field -> Modifier.isFinal(field.getModifiers()));
    }

    private static List<@Nullable Object> contentsOf(Object value) {
        List<@Nullable Object> contents = new ArrayList<>();
        if (value instanceof Collection<?> collection) {
            contents.addAll(collection);
        } else if (value instanceof Map<?, ?> map) {
            contents.addAll(map.keySet());
            contents.addAll(map.values());
        } else if (value instanceof Object[]) {
            for (int i = 0; i < Array.getLength(value); i++) {
                contents.add(Array.get(value, i));
            }
        }
        return contents;
    }

    private static List<Field> fieldsOf(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> at = type; at != null; at = at.getSuperclass()) {
            fields.addAll(List.of(at.getDeclaredFields()));
        }
        fields.removeIf(field -> Modifier.isStatic(field.getModifiers()));
        return fields;
    }

    private static @Nullable Object valueOf(Field field, Object owner) {
        return JdkAccess.field(field.getDeclaringClass(), field.getName(), field.getType())
                .get(owner);
    }

    @SuppressWarnings("EnumOrdinal") // two copies of one enum
    private static @Nullable Object carryOver(@Nullable Object value, ClassLoader loader)
            throws ClassNotFoundException {
        if (value instanceof Class<?> type) {
            return copyOf(type, loader);
        }
        if (value instanceof Enum<?> constant) {
            return copyOf(constant.getDeclaringClass(), loader).getEnumConstants()[constant.ordinal()];
        }
        if (value == null || value.getClass().isHidden() || copyOf(value.getClass(), loader) == value.getClass()) {
            return value;
        }
        Class<?> type = copyOf(value.getClass(), loader);
        List<@Nullable Object> values = new ArrayList<>();
        for (Field field : fieldsOf(value.getClass())) {
            values.add(carryOver(valueOf(field, value), loader));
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

    private static Class<?> copyOf(Class<?> type, ClassLoader loader) throws ClassNotFoundException {
        return type.isPrimitive() ? type : Class.forName(type.getName(), false, loader);
    }
}

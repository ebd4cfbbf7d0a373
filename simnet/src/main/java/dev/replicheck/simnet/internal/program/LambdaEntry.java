package dev.replicheck.simnet.internal.program;

import dev.replicheck.simnet.internal.agent.JdkAccess;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A lambda as a program. Its body is a method of the test's class, so a process runs its own copy of that method. What
 * the lambda captured is handed over as it is if its class is shared, and copied if it cannot change.
 */
final class LambdaEntry implements EntryPoint.Body {
    private static final int DEEPEST = 32;

    private final SerializedLambda lambda;

    /** {@code isShared} says whether a process uses the test's own copy of a class. */
    LambdaEntry(Serializable code, Predicate<Class<?>> isShared) {
        if (!code.getClass().isHidden()) {
            throw new IllegalArgumentException(
                    "Launch a lambda, a method reference or a class with a main method, and not an instance of "
                            + code.getClass().getName() + ".");
        }

        lambda = (SerializedLambda)
                JdkAccess.call(JdkAccess.method(code.getClass(), "writeReplace", Object.class), code);
        for (int i = 0; i < lambda.getCapturedArgCount(); i++) {
            requireFit(lambda.getCapturedArg(i), isShared, true, 0);
        }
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
            captured.add(ValueCopier.toProgram(lambda.getCapturedArg(i), loader));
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
        if (value instanceof Path && !isShared.test(type)) {
            throw new IllegalArgumentException("The lambda uses " + value + " as a path that is for the test, such as"
                    + " host.disk().path(...). Capture its text, and call Path.of in the lambda.");
        }
        if (isShared.test(type)) {
            contentsOf(value).forEach(inner -> requireFit(inner, isShared, false, depth + 1));
        } else if (mayCopy && isImmutable(type, isShared)) {
            ValueCopier.fieldsOf(type)
                    .forEach(field -> requireFit(ValueCopier.valueOf(field, value), isShared, true, depth + 1));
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
                && ValueCopier.fieldsOf(type).stream().allMatch(field -> Modifier.isFinal(field.getModifiers()));
    }

    private static List<@Nullable Object> contentsOf(Object value) {
        List<@Nullable Object> contents = new ArrayList<>();
        if (value instanceof Collection<?> collection) {
            contents.addAll(collection);
        } else if (value instanceof Map<?, ?> map) {
            contents.addAll(map.keySet());
            contents.addAll(map.values());
        } else if (value instanceof Object[] array) {
            Collections.addAll(contents, array);
        }
        return contents;
    }
}

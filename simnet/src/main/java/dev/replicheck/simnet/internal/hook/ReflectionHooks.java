package dev.replicheck.simnet.internal.hook;

import static dev.replicheck.simnet.internal.agent.Hook.At.AFTER;
import static dev.replicheck.simnet.internal.agent.Hook.At.BEFORE;

import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.loader.ProgramLoader;
import dev.replicheck.simnet.internal.loader.Statics;
import dev.replicheck.simnet.internal.program.ClassInitialisation;
import dev.replicheck.simnet.internal.program.ProgramThread;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** What reflection shows of a class, and the uses by which the JVM would initialise it that its own guards do not see. */
public final class ReflectionHooks {
    private static final String LOOKUP = "java.lang.invoke.MethodHandles$Lookup";

    private static final Comparator<Method> BY_SIGNATURE = Comparator.comparing(Method::getName)
            .thenComparing(Method::getParameterCount)
            .thenComparing(Method::isBridge)
            .thenComparing(Method::toString);

    private ReflectionHooks() {}

    @Hook(value = "java.lang.Class#forName", at = AFTER)
    public static Class<?> found(Class<?> type, String name) {
        ClassInitialisation.ensure(type);
        return type;
    }

    @Hook(value = "java.lang.Class#forName", at = AFTER)
    public static Class<?> found(Class<?> type, String name, boolean initialise, ClassLoader loader) {
        return initialise ? found(type, name) : type;
    }

    @Hook(value = LOOKUP + "#ensureInitialized", at = BEFORE)
    @Hook(value = LOOKUP + "#findStaticGetter", at = BEFORE, ignoresRest = true)
    @Hook(value = LOOKUP + "#findStaticSetter", at = BEFORE, ignoresRest = true)
    @Hook(value = LOOKUP + "#findStaticVarHandle", at = BEFORE, ignoresRest = true)
    @Hook(value = "sun.misc.Unsafe#ensureClassInitialized", at = BEFORE, until = 21)
    @Hook(value = "sun.misc.Unsafe#allocateInstance", at = BEFORE)
    public static void initialise(Object receiver, Class<?> type) {
        ClassInitialisation.ensure(type);
    }

    @Hook(value = LOOKUP + "#unreflectGetter", at = BEFORE)
    @Hook(value = LOOKUP + "#unreflectSetter", at = BEFORE)
    @Hook(value = LOOKUP + "#unreflectVarHandle", at = BEFORE)
    @Hook(value = "sun.misc.Unsafe#staticFieldBase", at = BEFORE)
    public static void reachField(Object receiver, Field field) {
        useField(field);
    }

    @Hook(value = "java.lang.reflect.Field#getFieldAccessor", at = BEFORE, ignoresRest = true)
    @Hook(value = "java.lang.reflect.Field#getOverrideFieldAccessor", at = BEFORE, since = 18)
    public static void useField(Field field) {
        if (Modifier.isStatic(field.getModifiers())) {
            ClassInitialisation.ensure(field.getDeclaringClass());
        }
    }

    /** An interface's own field stays empty, since its value is kept in a holder. */
    @Hook(value = "java.lang.reflect.Field#get", at = AFTER)
    public static @Nullable Object read(@Nullable Object value, Field field, Object instance)
            throws IllegalAccessException {
        Class<?> owner = field.getDeclaringClass();
        if (owner.isInterface() && ProgramThread.outside(() -> ProgramLoader.resets(owner))) {
            for (Field held : Statics.holderOf(owner).getFields()) {
                if (held.getName().equals(field.getName())) {
                    return ProgramThread.outside(() -> held.get(null));
                }
            }
        }
        return value;
    }

    /** The JVM lists methods by the addresses of their names, which no seed decides. Serialisers follow that order. */
    @Hook(value = "java.lang.Class#getDeclaredMethods", at = AFTER)
    @Hook(value = "java.lang.Class#getMethods", at = AFTER)
    public static Method[] methods(Method[] found, Class<?> type) {
        return ProgramThread.outside(() -> Arrays.stream(found)
                .filter(method -> !Statics.isAdded(method.getName()))
                .sorted(BY_SIGNATURE)
                .toArray(Method[]::new));
    }

    /** The JDK would generate a class for each handle that is used often, and each process makes its handles anew. */
    @Hook("java.lang.invoke.MethodHandle#customize")
    public static void keepGeneric() {}

    /** The JDK keeps annotations for good, and the next process would make other constants. */
    @Hook(value = "sun.reflect.annotation.AnnotationParser#parseEnumValue", at = AFTER)
    public static Object inAnnotation(Object value, Class<?> type, Object buffer, Object pool, Class<?> container) {
        if (type.getClassLoader() instanceof ProgramLoader loader
                && ProgramThread.outside(() -> ProgramLoader.resets(type))) {
            loader.spoil();
        }
        return value;
    }
}

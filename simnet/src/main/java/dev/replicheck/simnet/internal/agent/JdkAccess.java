package dev.replicheck.simnet.internal.agent;

import dev.replicheck.simnet.internal.OutsideSimulation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reaches the JDK's private members. The first use attaches the agent. A member that is missing is a linkage error. */
@OutsideSimulation("it is set up once for the JVM")
public final class JdkAccess {
    public static final int JDK = Runtime.version().feature();

    private static final MethodHandles.Lookup TRUSTED = open();

    private JdkAccess() {}

    private static MethodHandles.Lookup open() {
        Map<String, Set<Module>> opens = Map.of("java.lang.invoke", Set.of(JdkAccess.class.getModule()));
        Attachment.instrumentation()
                .redefineModule(Object.class.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
        try {
            Field field = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
            field.setAccessible(true);
            return (MethodHandles.Lookup) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw missing(e);
        }
    }

    /** A lookup that may reach anything, and write final fields. */
    public static MethodHandles.Lookup lookup() {
        return TRUSTED;
    }

    /** A lookup with all the rights of a class. */
    public static MethodHandles.Lookup lookupIn(Class<?> type) {
        return TRUSTED.in(type);
    }

    /** A class of the JDK, not yet initialised. */
    public static Class<?> type(String name) {
        try {
            return Class.forName(name, false, ClassLoader.getSystemClassLoader());
        } catch (ClassNotFoundException e) {
            throw missing(e);
        }
    }

    public static MethodHandle method(Class<?> owner, String name, Class<?> result, Class<?>... parameters) {
        try {
            return TRUSTED.findVirtual(owner, name, MethodType.methodType(result, parameters));
        } catch (ReflectiveOperationException e) {
            throw missing(e);
        }
    }

    public static MethodHandle staticMethod(Class<?> owner, String name, Class<?> result, Class<?>... parameters) {
        try {
            return TRUSTED.findStatic(owner, name, MethodType.methodType(result, parameters));
        } catch (ReflectiveOperationException e) {
            throw missing(e);
        }
    }

    public static MethodHandle constructor(Class<?> owner, Class<?>... parameters) {
        try {
            return TRUSTED.findConstructor(owner, MethodType.methodType(void.class, parameters));
        } catch (ReflectiveOperationException e) {
            throw missing(e);
        }
    }

    public static VarHandle field(Class<?> owner, String name, Class<?> type) {
        try {
            return TRUSTED.findVarHandle(owner, name, type);
        } catch (ReflectiveOperationException e) {
            throw missing(e);
        }
    }

    /** Writes a field, even a final one. */
    public static MethodHandle setter(Class<?> owner, String name, Class<?> type) {
        try {
            return TRUSTED.findSetter(owner, name, type);
        } catch (ReflectiveOperationException e) {
            throw missing(e);
        }
    }

    /** A method of the JDK's own {@code Unsafe}, bound to it. */
    public static MethodHandle unsafe(String name, Class<?> result, Class<?>... parameters) {
        Class<?> unsafe = type("jdk.internal.misc.Unsafe");
        return method(unsafe, name, result, parameters).bindTo(call(staticMethod(unsafe, "getUnsafe", unsafe)));
    }

    /** Invokes a handle, and lets whatever it throws pass. Not for hot paths. */
    public static Object call(MethodHandle handle, @Nullable Object... arguments) {
        try {
            return handle.invokeWithArguments(arguments);
        } catch (Throwable thrown) {
            throw rethrow(thrown);
        }
    }

    /** Throws even a checked exception as it is. */
    public static Error rethrow(Throwable thrown) {
        return JdkAccess.<RuntimeException>throwAs(thrown);
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> Error throwAs(Throwable thrown) throws T {
        throw (T) thrown;
    }

    private static LinkageError missing(ReflectiveOperationException cause) {
        return new LinkageError("Replicheck cannot run programs on JDK " + Runtime.version() + ": " + cause, cause);
    }
}

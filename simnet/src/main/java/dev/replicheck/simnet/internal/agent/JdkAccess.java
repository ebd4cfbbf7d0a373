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
        return find(() -> {
            Field field = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
            field.setAccessible(true);
            return (MethodHandles.Lookup) field.get(null);
        });
    }

    /** A lookup that may reach anything, and write final fields. */
    public static MethodHandles.Lookup lookup() {
        return TRUSTED;
    }

    /** A class of the JDK, not yet initialised. */
    public static Class<?> type(String name) {
        return find(() -> Class.forName(name, false, ClassLoader.getSystemClassLoader()));
    }

    public static MethodHandle method(Class<?> owner, String name, Class<?> result, Class<?>... parameters) {
        return find(() -> TRUSTED.findVirtual(owner, name, MethodType.methodType(result, parameters)));
    }

    public static MethodHandle staticMethod(Class<?> owner, String name, Class<?> result, Class<?>... parameters) {
        return find(() -> TRUSTED.findStatic(owner, name, MethodType.methodType(result, parameters)));
    }

    public static MethodHandle constructor(Class<?> owner, Class<?>... parameters) {
        return find(() -> TRUSTED.findConstructor(owner, MethodType.methodType(void.class, parameters)));
    }

    public static VarHandle field(Class<?> owner, String name, Class<?> type) {
        return find(() -> TRUSTED.findVarHandle(owner, name, type));
    }

    /** Writes a field, even a final one. */
    public static MethodHandle setter(Class<?> owner, String name, Class<?> type) {
        return find(() -> TRUSTED.findSetter(owner, name, type));
    }

    /** Reads a field that the object's class declares. Not for hot paths. */
    public static Object get(Object owner, String field) {
        return call(find(() -> TRUSTED.unreflectGetter(owner.getClass().getDeclaredField(field))), owner);
    }

    /** Writes such a field, even a final one. */
    public static void set(Object owner, String field, @Nullable Object value) {
        call(find(() -> TRUSTED.unreflectSetter(owner.getClass().getDeclaredField(field))), owner, value);
    }

    /** A static number, whatever its width on this JDK. */
    public static int constant(String owner, String name) {
        return ((Number) call(find(() -> TRUSTED.unreflectGetter(type(owner).getDeclaredField(name))))).intValue();
    }

    /** Calls the constructor that has no parameters. */
    public static Object create(Class<?> type) {
        return call(constructor(type));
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

    private static <T> T find(Search<T> search) {
        try {
            return search.run();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Replicheck cannot run programs on JDK " + Runtime.version() + ": " + e, e);
        }
    }

    private interface Search<T> {
        T run() throws ReflectiveOperationException;
    }
}

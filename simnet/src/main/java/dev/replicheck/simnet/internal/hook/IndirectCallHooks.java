package dev.replicheck.simnet.internal.hook;

import static dev.replicheck.simnet.internal.agent.Hook.At.AFTER;

import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.agent.JdkAccess;
import dev.replicheck.simnet.internal.program.Installation;
import dev.replicheck.simnet.internal.program.ProgramThread;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Clocks, sleeps and waits are hooked where they are called. These are the calls by reflection and by method handle. */
public final class IndirectCallHooks {
    private static final String LOOKUP = "java.lang.invoke.MethodHandles$Lookup";

    private IndirectCallHooks() {}

    @Hook(value = "java.lang.reflect.Method#invoke", when = "hasAStandIn")
    public static @Nullable Object invoke(Method method, @Nullable Object receiver, Object @Nullable [] arguments)
            throws ReflectiveOperationException {
        List<Object> all = new ArrayList<>(arguments == null ? List.of() : Arrays.asList(arguments));
        if (!Modifier.isStatic(method.getModifiers())) {
            all.add(0, Objects.requireNonNull(receiver));
        }
        return Objects.requireNonNull(standInFor(method)).invoke(null, all.toArray());
    }

    public static boolean hasAStandIn(Method method) {
        return standInFor(method) != null;
    }

    @Hook(value = LOOKUP + "#unreflect", at = AFTER)
    public static MethodHandle unreflected(MethodHandle found, Object lookup, Method method) throws Exception {
        return inPlaceOf(found, standInFor(method));
    }

    @Hook(value = LOOKUP + "#findStatic", at = AFTER)
    @Hook(value = LOOKUP + "#findVirtual", at = AFTER)
    public static MethodHandle found(MethodHandle found, Object lookup, Class<?> owner, String name, MethodType type)
            throws Exception {
        return inPlaceOf(found, standInFor(owner, name, type.parameterArray()));
    }

    private static MethodHandle inPlaceOf(MethodHandle found, @Nullable Method standIn) throws Exception {
        return standIn == null ? found : JdkAccess.lookup().unreflect(standIn).asType(found.type());
    }

    private static @Nullable Method standInFor(Method method) {
        return standInFor(method.getDeclaringClass(), method.getName(), method.getParameterTypes());
    }

    private static @Nullable Method standInFor(Class<?> owner, String name, Class<?>[] parameters) {
        return ProgramThread.outside(
                        () -> Optional.ofNullable(Installation.agent().hooks().standInFor(owner, name, parameters)))
                .orElse(null);
    }
}

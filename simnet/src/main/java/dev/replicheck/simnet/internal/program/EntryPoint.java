package dev.replicheck.simnet.internal.program;

import dev.replicheck.simnet.internal.agent.JdkAccess;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where a program begins. It is named in the test's classes, and found again in each process's copy of them.
 *
 * @param name for messages
 * @param home the test's class that has the code
 */
record EntryPoint(String name, Class<?> home, Body body) {
    /** Runs on the main thread of a process. */
    interface Body {
        void run(ClassLoader loader) throws Throwable;
    }

    /** A {@code main} method of any form that Java 25 launches. */
    static EntryPoint ofMain(Class<?> mainClass, List<String> arguments) {
        if (mainOf(mainClass) == null) {
            throw new IllegalArgumentException(mainClass.getName() + " has no main method, so it cannot be launched.");
        }
        return new EntryPoint(mainClass.getSimpleName(), mainClass, loader -> {
            Class<?> copy = Class.forName(mainClass.getName(), true, loader);
            Method main = Objects.requireNonNull(mainOf(copy));
            MethodHandle call = JdkAccess.lookup().unreflect(main).asFixedArity();
            if (!Modifier.isStatic(main.getModifiers())) {
                call = call.bindTo(JdkAccess.create(copy));
            }
            if (call.type().parameterCount() == 0) {
                call.invoke();
            } else {
                call.invoke(arguments.toArray(new String[0]));
            }
        });
    }

    private static @Nullable Method mainOf(Class<?> mainClass) {
        for (Class<?>[] parameters : new Class<?>[][] {{String[].class}, {}}) {
            for (Class<?> type = mainClass; type != null; type = type.getSuperclass()) {
                try {
                    Method main = type.getDeclaredMethod("main", parameters);
                    if (!Modifier.isPrivate(main.getModifiers()) && main.getReturnType() == void.class) {
                        return main;
                    }
                } catch (NoSuchMethodException e) {
                    // A superclass may have it.
                }
            }
        }
        return null;
    }
}

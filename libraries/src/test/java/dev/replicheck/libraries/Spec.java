package dev.replicheck.libraries;

import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.report.TestId;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** One of this module's specs, for the scripts that run it without JUnit. */
record Spec(Constructor<?> constructor, Method method) implements Trial.Body {
    /** Takes a name such as {@code grpc.GrpcTest#aCallWithRetriesEndsByItsDeadline}. */
    static Spec named(String name) throws ReflectiveOperationException {
        String[] parts = name.split("#", 2);
        Class<?> type = Class.forName(Spec.class.getPackageName() + "." + parts[0]);
        Spec spec = new Spec(type.getDeclaredConstructor(), type.getDeclaredMethod(parts[1], Simulation.class));
        spec.constructor.setAccessible(true);
        spec.method.setAccessible(true);
        return spec;
    }

    TestId id() {
        return new TestId(method.getDeclaringClass(), method.getName());
    }

    @Override
    public void run(Simulation sim) throws Throwable {
        try {
            method.invoke(constructor.newInstance(), sim);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}

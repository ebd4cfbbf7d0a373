package dev.replicheck.testkit.internal.junit;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.parallel.ResourceLocksProvider;

/**
 * Gives each {@code @SimTest} a lock of its own. JUnit runs everything below a lock in turn on one thread, which a
 * search needs, and yet runs different tests side by side. {@code @Execution} could only forbid both.
 */
public final class PerTestLock implements ResourceLocksProvider {
    @Override
    public Set<Lock> provideForMethod(List<Class<?>> enclosing, Class<?> testClass, Method method) {
        return Set.of(new Lock(testClass.getName() + "#" + method.getName()));
    }
}

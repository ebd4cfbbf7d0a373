package dev.replicheck.runtime.internal.reflect;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;

/** Calls constructors that take no arguments. */
public final class Instances {
    private Instances() {}

    public static <T> T create(Class<T> type) {
        try {
            Constructor<T> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (InvocationTargetException e) {
            throw new IllegalStateException("The constructor of " + type.getName() + " threw " + e.getCause(), e);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(
                    "Cannot create " + type.getName() + ": it must be a concrete top-level or static class"
                            + " with a constructor that takes no arguments",
                    e);
        }
    }
}

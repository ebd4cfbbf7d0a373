package dev.replicheck.runtime.internal.codec;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.function.Supplier;

/** Turns constructors into factories. */
public final class Constructors {
    private static final ClassValue<Supplier<?>> FACTORIES = new ClassValue<>() {
        @Override
        protected Supplier<?> computeValue(Class<?> type) {
            return find(type);
        }
    };

    private Constructors() {}

    /** Returns a factory, or throws {@link IllegalArgumentException} if the class has no such constructor. */
    @SuppressWarnings("unchecked") // Each factory is kept under the class that it creates.
    public static <T> Supplier<T> withoutArguments(Class<T> type) {
        return (Supplier<T>) FACTORIES.get(type);
    }

    private static <T> Supplier<T> find(Class<T> type) {
        if (Modifier.isAbstract(type.getModifiers())) {
            throw new IllegalArgumentException(type.getSimpleName() + " is abstract, so it cannot be created");
        }
        Constructor<T> constructor;
        try {
            constructor = type.getDeclaredConstructor();
        } catch (NoSuchMethodException e) {
            boolean inner = type.getEnclosingClass() != null && !Modifier.isStatic(type.getModifiers());
            throw new IllegalArgumentException(
                    type.getSimpleName() + " has no constructor without arguments"
                            + (inner ? ", since it is an inner class: make it static" : ""),
                    e);
        }
        constructor.setAccessible(true);
        return () -> {
            try {
                return constructor.newInstance();
            } catch (InvocationTargetException e) {
                throw unchecked(requireNonNull(e.getCause()));
            } catch (ReflectiveOperationException e) {
                throw unchecked(e);
            }
        };
    }

    static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException runtime ? runtime : new IllegalStateException(thrown);
    }
}

package dev.replicheck.runtime.internal.codec;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.function.Supplier;

/** Finds and calls the constructors of a game's classes. */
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

    /** Returns a record's canonical constructor, made accessible. */
    public static <T> Constructor<T> canonical(Class<T> record) {
        RecordComponent[] components = record.getRecordComponents();
        Class<?>[] parameters = new Class<?>[components.length];
        for (int i = 0; i < components.length; i++) {
            parameters[i] = components[i].getType();
        }
        try {
            Constructor<T> constructor = record.getDeclaredConstructor(parameters);
            constructor.setAccessible(true);
            return constructor;
        } catch (NoSuchMethodException e) {
            throw new IllegalArgumentException("Cannot read the record " + record.getName(), e);
        }
    }

    /** Calls a constructor, and throws what it throws. */
    public static <T> T call(Constructor<T> constructor, Object... arguments) {
        try {
            return constructor.newInstance(arguments);
        } catch (ReflectiveOperationException e) {
            throw unchecked(e);
        }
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
        return () -> call(constructor);
    }

    /** Returns what the game's code threw, or else the failure of reflection itself. */
    static RuntimeException unchecked(ReflectiveOperationException failure) {
        Throwable thrown = failure instanceof InvocationTargetException ? failure.getCause() : failure;
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException runtime ? runtime : new IllegalStateException(thrown);
    }
}

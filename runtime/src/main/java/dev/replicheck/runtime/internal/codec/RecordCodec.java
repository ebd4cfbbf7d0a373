package dev.replicheck.runtime.internal.codec;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.Codec;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;

/**
 * Encodes a record as its components in order. It is completed after it is made, since a record can hold itself. It uses
 * plain reflection, since method handles take a cold JVM longer to build than they save in a whole test.
 */
final class RecordCodec implements Codec<Object> {
    private static final Object[] NO_ARGUMENTS = {};

    private final Constructor<?> constructor;
    private final Method[] accessors;
    private final Codec<Object>[] parts;

    @SuppressWarnings("unchecked") // Java cannot create a generic array.
    RecordCodec(Class<?> type, RecordComponent[] components) {
        constructor = Constructors.canonical(type);
        accessors = new Method[components.length];
        parts = (Codec<Object>[]) new Codec<?>[components.length];
        for (int i = 0; i < components.length; i++) {
            accessors[i] = components[i].getAccessor();
            accessors[i].setAccessible(true);
        }
    }

    void complete(int component, Codec<Object> codec) {
        parts[component] = codec;
    }

    @Override
    public void write(Object value, ByteWriter out) {
        for (int i = 0; i < parts.length; i++) {
            Object part;
            try {
                part = accessors[i].invoke(value, NO_ARGUMENTS);
            } catch (ReflectiveOperationException e) {
                throw Constructors.unchecked(e);
            }
            if (part == null) {
                throw new NullPointerException(value.getClass().getSimpleName() + "." + accessors[i].getName()
                        + " is null, which cannot be replicated");
            }
            out.writeNested(part, parts[i]);
        }
    }

    @Override
    public Object read(ByteReader in) {
        Object[] values = new Object[parts.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = in.readNested(parts[i]);
        }
        return Constructors.call(constructor, values);
    }
}

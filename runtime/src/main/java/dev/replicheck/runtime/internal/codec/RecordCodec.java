package dev.replicheck.runtime.internal.codec;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.Codec;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;

/**
 * Encodes a record as its components in order. It is completed after it is made, since a record can hold itself. It uses
 * plain reflection, since method handles take a cold JVM longer to build than they save in a whole test.
 */
final class RecordCodec implements Codec<Object> {
    private final Constructor<?> constructor;
    private final Method[] accessors;
    private final List<Codec<Object>> parts = new ArrayList<>();

    RecordCodec(Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        constructor = Constructors.canonical(type);
        accessors = new Method[components.length];
        for (int i = 0; i < components.length; i++) {
            accessors[i] = components[i].getAccessor();
            accessors[i].setAccessible(true);
        }
    }

    void complete(List<ValueType<Object>> partTypes) {
        partTypes.forEach(part -> parts.add(part.codec()));
    }

    @Override
    public void write(Object value, ByteWriter out) {
        for (int i = 0; i < accessors.length; i++) {
            Object part;
            try {
                part = accessors[i].invoke(value);
            } catch (ReflectiveOperationException e) {
                throw Constructors.unchecked(e);
            }
            if (part == null) {
                throw new NullPointerException(value.getClass().getSimpleName() + "." + accessors[i].getName()
                        + " is null, which cannot be replicated");
            }
            out.writeNested(part, parts.get(i));
        }
    }

    @Override
    public Object read(ByteReader in) {
        Object[] values = new Object[accessors.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = in.readNested(parts.get(i));
        }
        return Constructors.call(constructor, values);
    }
}

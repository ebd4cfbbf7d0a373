package dev.replicheck.runtime.internal.codec;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.Codec;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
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
    // Java generates a class for each accessor that is called often, and none for a field. Only a game's own records
    // can have accessors that do more than return their field.
    private final AccessibleObject[] getters;
    private final List<Codec<Object>> parts = new ArrayList<>();

    RecordCodec(Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        constructor = Constructors.canonical(type);
        boolean plain = type.getPackageName().startsWith("dev.replicheck.runtime.internal.");
        getters = new AccessibleObject[components.length];
        try {
            for (int i = 0; i < components.length; i++) {
                getters[i] = plain ? type.getDeclaredField(components[i].getName()) : components[i].getAccessor();
                getters[i].setAccessible(true);
            }
        } catch (NoSuchFieldException e) {
            throw Constructors.unchecked(e);
        }
    }

    void complete(List<ValueType<Object>> partTypes) {
        partTypes.forEach(part -> parts.add(part.codec()));
    }

    @Override
    public void write(Object value, ByteWriter out) {
        for (int i = 0; i < getters.length; i++) {
            Object part;
            try {
                part = getters[i] instanceof Field field ? field.get(value) : ((Method) getters[i]).invoke(value);
            } catch (ReflectiveOperationException e) {
                throw Constructors.unchecked(e);
            }
            if (part == null) {
                throw new NullPointerException(value.getClass().getSimpleName() + "."
                        + value.getClass().getRecordComponents()[i].getName() + " is null, which cannot be replicated");
            }
            out.writeNested(part, parts.get(i));
        }
    }

    @Override
    public Object read(ByteReader in) {
        Object[] values = new Object[getters.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = in.readNested(parts.get(i));
        }
        return Constructors.call(constructor, values);
    }
}

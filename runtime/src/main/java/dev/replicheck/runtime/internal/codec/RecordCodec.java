package dev.replicheck.runtime.internal.codec;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.Codec;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;

/** Encodes a record as its components in order. It is completed after it is made, since a record can hold itself. */
final class RecordCodec implements Codec<Object> {
    private final Class<?> type;
    private final RecordComponent[] components;
    private final MethodHandle[] accessors;
    private final MethodHandle constructor;
    private final List<Codec<Object>> parts = new ArrayList<>();

    RecordCodec(Class<?> type) {
        this.type = type;
        components = type.getRecordComponents();
        accessors = new MethodHandle[components.length];
        Class<?>[] parameters = new Class<?>[components.length];
        try {
            for (int i = 0; i < components.length; i++) {
                Method accessor = components[i].getAccessor();
                accessor.setAccessible(true);
                accessors[i] = MethodHandles.lookup().unreflect(accessor).asType(MethodType.genericMethodType(1));
                parameters[i] = components[i].getType();
            }
            Constructor<?> canonical = type.getDeclaredConstructor(parameters);
            canonical.setAccessible(true);
            constructor = MethodHandles.lookup()
                    .unreflectConstructor(canonical)
                    .asType(MethodType.genericMethodType(components.length))
                    .asSpreader(Object[].class, components.length);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("Cannot read the record " + type.getName(), e);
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
                part = (Object) accessors[i].invokeExact(value);
            } catch (Throwable e) {
                throw Constructors.unchecked(e);
            }
            if (part == null) {
                throw new NullPointerException(
                        type.getSimpleName() + "." + components[i].getName() + " is null, which cannot be replicated");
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
        try {
            return (Object) constructor.invokeExact(values);
        } catch (Throwable e) {
            throw Constructors.unchecked(e);
        }
    }
}

package dev.replicheck.runtime.internal.wire;

import static dev.replicheck.runtime.internal.codec.Parts.put;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.Parts.Writable;
import dev.replicheck.runtime.internal.codec.Shape;
import dev.replicheck.runtime.internal.codec.ShapeChanges;
import dev.replicheck.runtime.internal.codec.UntranslatableException;
import dev.replicheck.runtime.internal.codec.ValueType;

/** An encoded value with the text of its shape, since it may be kept until another build reads it. */
public record ShapedValue(String shape, byte[] bytes) implements Writable {
    public static ShapedValue of(ValueType<Object> type, Object value) {
        return new ShapedValue(type.shape().toString(), type.encode(value));
    }

    /** Returns the value, or throws {@link MalformedDataException} if the type cannot hold it. */
    public Object readAs(ValueType<Object> type) {
        if (shape.equals(type.shape().toString())) {
            return type.decode(bytes);
        }
        Shape theirs = Shape.parse(shape);
        String conflict = ShapeChanges.conflict(type.shape(), theirs, ShapeChanges.Demand.SOME_SAVES);
        try {
            if (conflict == null) {
                return type.as(theirs).decode(bytes);
            }
        } catch (UntranslatableException e) {
            conflict = e.getMessage();
        }
        throw new MalformedDataException("A value of " + shape + " does not fit " + type.shape() + ": " + conflict);
    }

    /** Returns about how much memory it takes. */
    public int weight() {
        return shape.length() + bytes.length;
    }

    @Override
    public void write(ByteWriter out) {
        put(out, shape, bytes);
    }

    public static ShapedValue read(ByteReader in) {
        return new ShapedValue(in.readString(), in.readBytes());
    }
}

package dev.replicheck.runtime.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.Shape.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A place in a shape, on a walk through a value. It follows a record that holds itself.
 *
 * @param outer the nearest record around this place
 */
record ShapeCursor(Shape shape, @Nullable ShapeCursor outer, int depth) {
    static ShapeCursor at(Shape shape) {
        return new ShapeCursor(shape, null, 0);
    }

    Kind kind() {
        return shape.kind();
    }

    List<Shape.Part> parts() {
        return shape.parts();
    }

    /** Moves to a record's component, or with 0 to a list's element. */
    ShapeCursor part(int index) {
        if (depth == ByteReader.MAX_DEPTH) {
            throw new MalformedDataException("A value is nested more than " + ByteReader.MAX_DEPTH + " levels deep");
        }
        Shape inner = parts().get(index).shape();
        ShapeCursor record = kind() == Kind.RECORD ? this : outer;
        if (inner.kind() != Kind.ENCLOSING) {
            return new ShapeCursor(inner, record, depth + 1);
        }
        for (int levels = Integer.parseInt(inner.name()); levels > 0; levels--) {
            record = requireNonNull(record).outer;
        }
        return new ShapeCursor(requireNonNull(record).shape, record.outer, depth + 1);
    }
}

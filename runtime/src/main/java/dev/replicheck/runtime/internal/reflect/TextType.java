package dev.replicheck.runtime.internal.reflect;

import dev.replicheck.runtime.internal.document.Value;
import org.jspecify.annotations.Nullable;

/** A string of whole Unicode characters. */
public record TextType(Bounds length) implements ValueType {
    @Override
    public Class<?> javaType() {
        return String.class;
    }

    @Override
    public Object read(Value value, String path, Refs refs) {
        String text = value.text(path, "text");
        if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
            throw value.origin().refuse(path, "holds half of a surrogate pair, which no file can store");
        }
        length.checkLength(text.codePointCount(0, text.length()), value.origin(), path);
        return text;
    }

    @Override
    public Value write(@Nullable Object value, String path, Refs refs) {
        if (value instanceof String text) {
            return Value.of(text);
        }
        throw notA(value, path);
    }
}

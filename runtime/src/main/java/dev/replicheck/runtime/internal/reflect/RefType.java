package dev.replicheck.runtime.internal.reflect;

import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.internal.document.Value;
import org.jspecify.annotations.Nullable;

/** A reference to an entity that has a {@code target} component, or to none. */
public record RefType(Class<?> target) implements ValueType {
    @Override
    public Class<?> javaType() {
        return EntityRef.class;
    }

    @Override
    public Object read(Value value, String path, Refs refs) {
        if (value.isNothing()) {
            return EntityRef.none();
        }
        String text = value.text(path, "an entity's name");
        try {
            return new EntityRef<>(refs.resolve(text, target));
        } catch (IllegalArgumentException e) {
            throw value.origin().refuse(path, String.valueOf(e.getMessage()));
        }
    }

    @Override
    public Value write(@Nullable Object value, String path, Refs refs) {
        if (value instanceof EntityRef<?> ref) {
            return ref.isNone() ? Value.NULL : Value.of(refs.name(ref.id()));
        }
        if (value instanceof String text) {
            return Value.of(text);
        }
        throw notA(value, path);
    }
}

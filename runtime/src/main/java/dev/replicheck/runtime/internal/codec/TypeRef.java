package dev.replicheck.runtime.internal.codec;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A Java type with its type variables filled in. A variable that nothing fills becomes its bound. */
public record TypeRef(Class<?> raw, List<TypeRef> arguments) {
    public static TypeRef of(Class<?> raw) {
        return new TypeRef(raw, List.of());
    }

    /** Returns {@code type}, as written inside this type's class, with this type's arguments filled in. */
    public TypeRef resolve(Type type) {
        if (type instanceof Class<?> plain) {
            return of(plain);
        }
        if (type instanceof ParameterizedType generic) {
            return new TypeRef(
                    (Class<?>) generic.getRawType(),
                    Arrays.stream(generic.getActualTypeArguments())
                            .map(this::resolve)
                            .toList());
        }
        if (type instanceof WildcardType wildcard) {
            return resolve(wildcard.getUpperBounds()[0]);
        }
        int index = Arrays.asList(raw.getTypeParameters()).indexOf(type);
        return index >= 0 && index < arguments.size() ? arguments.get(index) : of(Object.class);
    }

    public @Nullable TypeRef superclass() {
        Type parent = raw.getGenericSuperclass();
        return parent == null ? null : resolve(parent);
    }

    @Override
    public String toString() {
        return raw.getSimpleName()
                + (arguments.isEmpty()
                        ? ""
                        : arguments.stream().map(TypeRef::toString).collect(Collectors.joining(", ", "<", ">")));
    }
}

package dev.replicheck.runtime.internal.reflect;

import dev.replicheck.runtime.internal.document.Names;
import dev.replicheck.runtime.internal.document.Value;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A boolean, an enum constant or a UUID. */
public record WordType(Class<?> javaType) implements ValueType {
    private static final Pattern UUID_FORM = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    /** Returns every value of a boolean or an enum. */
    public List<Object> choices() {
        return javaType == Boolean.class ? List.of(false, true) : List.of((Object[]) javaType.getEnumConstants());
    }

    @Override
    public Object read(Value value, String path, Refs refs) {
        String text = value.text(path, "a " + javaType.getSimpleName()).strip();
        if (javaType == UUID.class) {
            if (!UUID_FORM.matcher(text).matches()) {
                throw value.origin().refuse(path, "expected a UUID but found " + Names.quote(text));
            }
            return UUID.fromString(text);
        }
        for (Object choice : choices()) {
            if (word(choice).equals(text)) {
                return choice;
            }
        }
        List<String> words = choices().stream().map(WordType::word).toList();
        throw value.origin().refuse(path, Names.unknown("value", text, words));
    }

    @Override
    public Value write(@Nullable Object value, String path, Refs refs) {
        if (value == null || !(javaType.isInstance(value) || value instanceof String)) {
            throw notA(value, path);
        }
        return value instanceof Boolean flag ? Value.of(flag) : Value.of(word(value));
    }

    private static String word(Object value) {
        return value instanceof Enum<?> constant ? constant.name() : value.toString();
    }
}

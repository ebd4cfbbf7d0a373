package dev.replicheck.testkit.internal.plan;

import java.time.Duration;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The values that a plan stores as one piece of text, and how each is read back and written in Java. */
enum ScalarType {
    STRING("string", String.class, text -> text, PlanSource::quote),
    INT("int", Integer.class, Integer::valueOf, text -> text),
    BOOLEAN("boolean", Boolean.class, ScalarType::truth, text -> text),
    LONG("long", Long.class, Long::valueOf, text -> text + "L"),
    SHORT("short", Short.class, Short::valueOf, text -> "(short) " + text),
    BYTE("byte", Byte.class, Byte::valueOf, text -> "(byte) " + text),
    FLOAT("float", Float.class, Float::valueOf, text -> floating("Float", text, "f")),
    DOUBLE("double", Double.class, Double::valueOf, text -> floating("Double", text, "")),
    CHAR("char", Character.class, ScalarType::character, text -> "'" + PlanSource.escape(text, '\'') + "'"),
    ID("uuid", UUID.class, UUID::fromString, text -> "java.util.UUID.fromString(\"" + text + "\")"),
    DURATION("duration", Duration.class, Duration::parse, text -> "java.time.Duration.parse(\"" + text + "\")");

    private static final ScalarType[] ALL = values();

    final String tag;
    private final Class<?> type;

    @SuppressWarnings("ImmutableEnumChecker") // stateless lambdas
    final Function<String, Object> read;

    @SuppressWarnings("ImmutableEnumChecker")
    final UnaryOperator<String> literal;

    ScalarType(String tag, Class<?> type, Function<String, Object> read, UnaryOperator<String> literal) {
        this.tag = tag;
        this.type = type;
        this.read = read;
        this.literal = literal;
    }

    static @Nullable ScalarType of(Object value) {
        for (ScalarType scalar : ALL) {
            if (scalar.type == value.getClass()) {
                return scalar;
            }
        }
        return null;
    }

    private static Boolean truth(String text) {
        if (!text.equals("true") && !text.equals("false")) {
            throw new IllegalArgumentException("\"" + text + "\" is not true or false");
        }
        return Boolean.valueOf(text);
    }

    private static Character character(String text) {
        if (text.length() != 1) {
            throw new IllegalArgumentException("\"" + text + "\" is not one character");
        }
        return text.charAt(0);
    }

    private static String floating(String box, String text, String suffix) {
        return switch (text) {
            case "NaN" -> box + ".NaN";
            case "Infinity" -> box + ".POSITIVE_INFINITY";
            case "-Infinity" -> box + ".NEGATIVE_INFINITY";
            default -> text + suffix;
        };
    }
}

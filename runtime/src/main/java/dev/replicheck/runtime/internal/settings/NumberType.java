package dev.replicheck.runtime.internal.settings;

import dev.replicheck.runtime.internal.document.Durations;
import dev.replicheck.runtime.internal.document.ErrorText;
import dev.replicheck.runtime.internal.document.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A finite number of a primitive type, or a duration, which is bounded in seconds. */
public record NumberType(Class<?> javaType, Bounds range) implements SettingType {
    private static final Pattern WHOLE = Pattern.compile("[-+]?[0-9]{1,40}(\\.0{1,40})?");
    private static final Pattern DECIMAL = Pattern.compile("[-+]?([0-9]++\\.?[0-9]*+|\\.[0-9]++)([eE][-+]?[0-9]++)?");

    static @Nullable NumberType of(Class<?> type, Bounds range) {
        boolean numeric = List.of(
                        Byte.class, Short.class, Integer.class, Long.class, Float.class, Double.class, Duration.class)
                .contains(type);
        return numeric ? new NumberType(type, range) : null;
    }

    /** Returns the largest value of a whole type. */
    public long largest() {
        if (javaType == Byte.class) {
            return Byte.MAX_VALUE;
        }
        if (javaType == Short.class) {
            return Short.MAX_VALUE;
        }
        return javaType == Integer.class ? Integer.MAX_VALUE : Long.MAX_VALUE;
    }

    /** Boxes a value that fits this whole type. */
    public Object box(long value) {
        if (javaType == Byte.class) {
            return (byte) value;
        }
        if (javaType == Short.class) {
            return (short) value;
        }
        if (javaType == Integer.class) {
            return (int) value;
        }
        return value;
    }

    @Override
    public Object read(Value value, String path, Refs refs) {
        String text = value.text(path, expected()).strip();
        try {
            if (javaType == Duration.class) {
                return duration(text);
            }
            return isDecimal() ? decimal(text) : whole(text);
        } catch (IllegalArgumentException e) {
            throw value.origin().refuse(path, String.valueOf(e.getMessage()));
        }
    }

    @Override
    public Value write(@Nullable Object value, String path, Refs refs) {
        if (value instanceof Float number) {
            return Value.ofFloat(number);
        }
        if (value instanceof Double number) {
            return Value.ofDouble(number);
        }
        if (value instanceof Byte || value instanceof Short || value instanceof Integer || value instanceof Long) {
            return Value.ofInteger(((Number) value).longValue());
        }
        if (value instanceof Duration duration) {
            return Value.of(Durations.print(duration));
        }
        if (value instanceof String text) {
            return Value.of(text);
        }
        throw notA(value, path);
    }

    private Object whole(String text) {
        require(WHOLE.matcher(text).matches(), text);
        BigDecimal number = new BigDecimal(text);
        requireInRange(range.contains(number), text);
        BigInteger whole = number.toBigInteger();
        if (whole.bitLength() > BigInteger.valueOf(largest()).bitLength()) {
            throw new IllegalArgumentException("must be from " + ~largest() + " to " + largest() + " but is " + text);
        }
        return box(whole.longValue());
    }

    private Object decimal(String text) {
        require(DECIMAL.matcher(text).matches(), text);
        if (javaType == Float.class) {
            float number = Float.parseFloat(text);
            require(Float.isFinite(number), text);
            // A bound of 0.1 has to admit 0.1f, which is a little more.
            requireInRange(number >= (float) range.min() && number <= (float) range.max(), text);
            return number;
        }
        double number = Double.parseDouble(text);
        require(Double.isFinite(number), text);
        requireInRange(number >= range.min() && number <= range.max(), text);
        return number;
    }

    private Duration duration(String text) {
        Duration duration = Durations.parse(text).orElseThrow(() -> mismatch(text));
        if (!range.contains(Durations.seconds(duration))) {
            throw new IllegalArgumentException("must be " + range + " seconds but is " + text);
        }
        return duration;
    }

    private boolean isDecimal() {
        return javaType == Float.class || javaType == Double.class;
    }

    private String expected() {
        if (javaType == Duration.class) {
            return "a duration such as 250ms, 1.5s, 10m or 2h";
        }
        return isDecimal() ? "a finite number" : "a whole number";
    }

    private void require(boolean wellFormed, String text) {
        if (!wellFormed) {
            throw mismatch(text);
        }
    }

    private IllegalArgumentException mismatch(String text) {
        return new IllegalArgumentException("expected " + expected() + " but found " + ErrorText.quote(text));
    }

    private void requireInRange(boolean inRange, String text) {
        if (!inRange) {
            throw new IllegalArgumentException("must be " + range + " but is " + text);
        }
    }
}

package dev.replicheck.runtime.internal.settings;

import dev.replicheck.runtime.internal.document.Origin;
import java.math.BigDecimal;

/** An interval with both ends included. */
public record Bounds(double min, double max) {
    public static final Bounds ALL = new Bounds(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
    static final Bounds ANY_LENGTH = new Bounds(0, Double.POSITIVE_INFINITY);

    public Bounds {
        if (Double.isNaN(min) || Double.isNaN(max) || min > max) {
            throw new IllegalArgumentException("its min of " + min + " is above its max of " + max);
        }
    }

    /** Compares exactly, since a long does not fit in a double. */
    boolean contains(BigDecimal number) {
        return (Double.isInfinite(min) || number.compareTo(BigDecimal.valueOf(min)) >= 0)
                && (Double.isInfinite(max) || number.compareTo(BigDecimal.valueOf(max)) <= 0);
    }

    void checkLength(int length, Origin origin, String path) {
        if (length < min || length > max) {
            throw origin.refuse(path, "its length must be " + this + " but is " + length);
        }
    }

    @Override
    public String toString() {
        if (Double.isInfinite(max)) {
            return "at least " + plain(min);
        }
        return Double.isInfinite(min) ? "at most " + plain(max) : "from " + plain(min) + " to " + plain(max);
    }

    private static String plain(double number) {
        return Double.isInfinite(number)
                ? String.valueOf(number)
                : BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }
}

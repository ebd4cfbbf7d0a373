package dev.replicheck.simnet.internal;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Checks and prints the durations that users pass. */
public final class Durations {
    private Durations() {}

    /** The nanoseconds of a duration that must not be negative. One too long for a {@code long} means never. */
    public static long nanos(String what, Duration duration) {
        if (duration.isNegative()) {
            throw new IllegalArgumentException(what + " must not be negative, but was " + duration);
        }
        return TimeUnit.NANOSECONDS.convert(duration);
    }

    /** Such as {@code 0.25 ms} or {@code 4000 ms}. */
    public static String text(long nanos) {
        return BigDecimal.valueOf(nanos, 6).stripTrailingZeros().toPlainString() + " ms";
    }
}

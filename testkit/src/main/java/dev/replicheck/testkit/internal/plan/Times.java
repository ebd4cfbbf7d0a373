package dev.replicheck.testkit.internal.plan;

import dev.replicheck.runtime.internal.document.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;

/** Spans of time as people write them: {@code 250us}, {@code 16.5ms}, {@code 90s}, {@code 10m}. */
public final class Times {
    public static final long MICROSECOND = 1_000;
    public static final long MILLISECOND = 1_000_000;
    public static final long SECOND = 1_000_000_000;

    private static final Duration LONGEST = Duration.ofNanos(Long.MAX_VALUE / 4);

    private Times() {}

    /** The shortest exact text, which {@link #parse} reads back. */
    public static String exact(long nanos) {
        if (nanos == 0 || nanos >= SECOND) {
            return scaled(nanos, SECOND) + "s";
        }
        return nanos >= MILLISECOND ? scaled(nanos, MILLISECOND) + "ms" : scaled(nanos, MICROSECOND) + "us";
    }

    /** An instant of virtual time to the millisecond, as reports show it. */
    public static String instant(long nanos) {
        return String.format(Locale.ROOT, "%d.%03ds", nanos / SECOND, nanos % SECOND / MILLISECOND);
    }

    public static long parse(String text) {
        Duration span = Durations.parse(text.strip())
                .filter(parsed -> !parsed.isNegative())
                .orElseThrow(() -> new IllegalArgumentException(
                        "\"" + text + "\" is not a span of time such as 250ms, 90s or 10m"));
        if (span.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException("\"" + text + "\" is longer than the limit of 73 years");
        }
        return span.toNanos();
    }

    /** The nanoseconds of a span that the user passed as {@code what}. */
    public static long nanos(Duration span, String what) {
        if (span.isNegative() || span.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException(what + " must be between zero and 73 years, but was " + span);
        }
        return span.toNanos();
    }

    /** As {@link #nanos}, for a span that cannot be zero. */
    public static long positive(Duration span, String what) {
        if (span.isZero()) {
            throw new IllegalArgumentException(what + " must be longer than zero");
        }
        return nanos(span, what);
    }

    private static String scaled(long nanos, long unit) {
        return nanos % unit == 0
                ? Long.toString(nanos / unit)
                : BigDecimal.valueOf(nanos, (int) Math.log10((double) unit))
                        .stripTrailingZeros()
                        .toPlainString();
    }
}

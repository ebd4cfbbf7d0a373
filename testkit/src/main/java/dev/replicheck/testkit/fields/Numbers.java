package dev.replicheck.testkit.fields;

import dev.replicheck.runtime.internal.settings.Bounds;
import dev.replicheck.runtime.internal.settings.NumberType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** Generates numbers and durations within their bounds, both ends included. */
final class Numbers {
    /** Decimal places beyond those of the bounds, so that a narrow range still has values inside it. */
    private static final int EXTRA_PLACES = 3;

    private Numbers() {}

    static Arbitrary<?> of(NumberType type) {
        Bounds range = type.range();
        if (type.javaType() == Duration.class) {
            return wholes(range, 9, Long.MAX_VALUE).map(Duration::ofNanos);
        }
        if (type.javaType() == Float.class) {
            return decimals(range, Float.MAX_VALUE).map(value -> (float) value.doubleValue());
        }
        if (type.javaType() == Double.class) {
            return decimals(range, Double.MAX_VALUE).map(BigDecimal::doubleValue);
        }
        return wholes(range, 0, type.largest()).map(type::box);
    }

    private static Arbitrary<Long> wholes(Bounds range, int places, long largest) {
        return Arbitraries.longs()
                .between(
                        whole(range.min(), places, RoundingMode.CEILING, largest),
                        whole(range.max(), places, RoundingMode.FLOOR, largest));
    }

    private static long whole(double bound, int places, RoundingMode inwards, long largest) {
        return finite(bound, Double.MAX_VALUE)
                .movePointRight(places)
                .setScale(0, inwards)
                .min(BigDecimal.valueOf(largest))
                .max(BigDecimal.valueOf(~largest))
                .longValueExact();
    }

    private static Arbitrary<BigDecimal> decimals(Bounds range, double largest) {
        BigDecimal min = finite(range.min(), largest);
        BigDecimal max = finite(range.max(), largest);
        int places = Math.max(0, Math.max(min.scale(), max.scale())) + EXTRA_PLACES;
        return Arbitraries.bigDecimals().between(min, max).ofScale(places);
    }

    private static BigDecimal finite(double bound, double largest) {
        return BigDecimal.valueOf(Math.max(-largest, Math.min(largest, bound))).stripTrailingZeros();
    }
}

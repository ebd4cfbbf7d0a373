package dev.replicheck.simnet.internal.scheduler;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Checks the durations and probabilities that users pass. */
public final class Arguments {
    private Arguments() {}

    /** The nanoseconds of a duration that must not be negative. One too long for a {@code long} means never. */
    public static long nanos(String what, Duration duration) {
        if (duration.isNegative()) {
            throw new IllegalArgumentException(what + " must not be negative, but was " + duration);
        }
        return TimeUnit.NANOSECONDS.convert(duration);
    }

    public static double probability(String what, double probability) {
        if (!(probability >= 0 && probability <= 1)) {
            throw new IllegalArgumentException(what + " must be from 0 to 1 (0.05 is 5%), but was " + probability);
        }
        return probability;
    }
}

package dev.replicheck.testkit.internal.plan;

import org.jspecify.annotations.Nullable;

/**
 * When a step fires: {@code after} nanoseconds into its exploration or, given a moment, when that moment comes from
 * then on.
 */
public record Trigger(long after, @Nullable Moment moment) {
    /** The {@code occurrence}th announcement (from 1) of a kind and subject, and {@code offset} nanoseconds more. */
    public record Moment(String kind, String subject, int occurrence, long offset) {
        public Moment {
            if (occurrence < 1) {
                throw new IllegalArgumentException("occurrences count from 1, but got " + occurrence);
            }
        }

        public Moment withOffset(long nanos) {
            return new Moment(kind, subject, occurrence, nanos);
        }
    }

    public static Trigger at(long nanos) {
        return new Trigger(nanos, null);
    }
}

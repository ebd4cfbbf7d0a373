package dev.replicheck.testkit.internal.history;

import org.jspecify.annotations.Nullable;

/**
 * An operation that took effect, or may have. One that returns at the position where another is called overlaps it.
 *
 * @param called its call's position among the history's calls and returns
 * @param returned its return's position, or {@link #NEVER} if its outcome is unknown
 * @param answer null if any will do
 */
public record HistoryEntry<O>(
        String client,
        O operation,
        long called,
        long returned,
        @Nullable Answer answer) {
    public static final long NEVER = Long.MAX_VALUE;

    boolean isUnknown() {
        return returned == NEVER;
    }

    boolean accepts(Content given) {
        return answer == null || answer.content().equals(given);
    }

    /** As it was known when the history had got to a position. */
    HistoryEntry<O> asOf(long position) {
        return returned <= position ? this : new HistoryEntry<>(client, operation, called, NEVER, null);
    }
}

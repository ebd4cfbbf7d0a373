package dev.replicheck.runtime.store;

import org.jspecify.annotations.Nullable;

/**
 * Which state of an entity a record holds. Versions are ordered by epoch, then by sequence.
 *
 * @param line rises at each restore
 * @param epoch rises whenever authority is granted
 * @param sequence counts publications within an epoch
 */
public record RecordVersion(int line, int epoch, long sequence) {
    /** Returns whether this comes before {@code other}. */
    public boolean isBefore(RecordVersion other) {
        return epoch != other.epoch ? epoch < other.epoch : sequence < other.sequence;
    }

    // Written out because a record's own takes milliseconds to link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RecordVersion that
                && line == that.line
                && epoch == that.epoch
                && sequence == that.sequence;
    }

    @Override
    public int hashCode() {
        return 31 * (31 * line + epoch) + Long.hashCode(sequence);
    }
}

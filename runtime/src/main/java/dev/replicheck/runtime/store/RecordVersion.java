package dev.replicheck.runtime.store;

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
}

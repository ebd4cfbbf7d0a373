package dev.replicheck.testkit.check;

import org.jspecify.annotations.Nullable;

/**
 * Names one published state of an entity. Versions are ordered by line, then epoch, then sequence.
 *
 * @param line starts at 1 and rises at each restore from a store, the only time that state may go back
 * @param epoch rises whenever authority is granted anew
 * @param sequence rises with each publication within an epoch
 */
public record Version(long line, long epoch, long sequence) implements Comparable<Version> {
    /** A version on the first line, for state that was never restored. */
    public static Version of(long epoch, long sequence) {
        return new Version(1, epoch, sequence);
    }

    /** Whether this version comes before another. */
    public boolean isBefore(Version other) {
        return line != other.line
                ? line < other.line
                : epoch != other.epoch ? epoch < other.epoch : sequence < other.sequence;
    }

    @Override
    public int compareTo(Version other) {
        if (line != other.line) {
            return Long.compare(line, other.line);
        }
        return epoch != other.epoch ? Long.compare(epoch, other.epoch) : Long.compare(sequence, other.sequence);
    }

    /** Such as {@code v2.7} for epoch 2 and sequence 7. A line after the first is named too. */
    @Override
    public String toString() {
        return "v" + epoch + "." + sequence + (line > 1 ? " of line " + line : "");
    }

    // Written out because it is hot, and a record's own is slow until the last tier of the JIT has compiled it.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Version that && sequence == that.sequence && epoch == that.epoch && line == that.line;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(31 * (31 * line + epoch) + sequence);
    }
}

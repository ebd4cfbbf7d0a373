package dev.replicheck.runtime.internal.wire;

import static dev.replicheck.runtime.internal.codec.Parts.put;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.internal.codec.Parts.Writable;
import org.jspecify.annotations.Nullable;

/**
 * Names one published state of an entity.
 *
 * @param line rises when the state may have gone back: at a restore
 * @param epoch rises whenever authority is granted
 * @param sequence counts an epoch's publications from 1
 */
public record EntityVersion(int line, int epoch, long sequence) implements Comparable<EntityVersion>, Writable {
    /** Before every version. */
    public static final EntityVersion NONE = new EntityVersion(0, 0, 0);

    public EntityVersion next() {
        return new EntityVersion(line, epoch, sequence + 1);
    }

    /** Returns the version after all of this epoch's publications and before the next one's. */
    public EntityVersion nextEpoch() {
        return new EntityVersion(line, epoch + 1, 0);
    }

    public boolean isAfter(EntityVersion other) {
        return epoch != other.epoch ? epoch > other.epoch : sequence > other.sequence;
    }

    @Override
    public int compareTo(EntityVersion other) {
        return epoch != other.epoch ? Integer.compare(epoch, other.epoch) : Long.compare(sequence, other.sequence);
    }

    @Override
    public String toString() {
        return (line > 1 ? "line " + line + " " : "") + "v" + epoch + "." + sequence;
    }

    // Written out because it is hot, and a record's own is slow until the last tier of the JIT has compiled it.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof EntityVersion that
                && sequence == that.sequence
                && epoch == that.epoch
                && line == that.line;
    }

    @Override
    public int hashCode() {
        return 31 * (31 * line + epoch) + Long.hashCode(sequence);
    }

    @Override
    public void write(ByteWriter out) {
        put(out, line, epoch, sequence);
    }

    public static EntityVersion read(ByteReader in) {
        return new EntityVersion(in.readInt(), in.readInt(), in.readLong());
    }
}

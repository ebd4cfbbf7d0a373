package dev.replicheck.runtime.internal.record;

import static dev.replicheck.runtime.internal.codec.Parts.putTagged;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.store.RecordVersion;
import org.jspecify.annotations.Nullable;

/**
 * What a coordinator writes to its store for a worker to find. It is saved as the record of an id that no entity has, so
 * any store can hold it: a {@code u8} format version and two {@code i64}s.
 *
 * @param coordinator a random number that stands for the coordinator's process
 * @param number counts that process's stamps
 */
public record StoreStamp(long coordinator, long number) {
    public static final EntityId ID = new EntityId(0);

    private static final int FORMAT_VERSION = 1;
    private static final int BYTES = 1 + 2 * Long.BYTES;

    /** Returns null for anything but a stamp of this format. Only the coordinator that wrote one needs to read it. */
    public static @Nullable StoreStamp decode(byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        return bytes.length == BYTES && in.readByte() == FORMAT_VERSION
                ? new StoreStamp(in.readLong(), in.readLong())
                : null;
    }

    public byte[] encode() {
        ByteWriter out = new ByteWriter();
        putTagged(out, FORMAT_VERSION, coordinator, number);
        return out.toByteArray();
    }

    /** Orders stamps by term and then by number. A term can be too large for an epoch, so it spills into the sequence. */
    public RecordVersion versionIn(long term) {
        return new RecordVersion(1, 1 + (int) (term >>> 31), ((term & Integer.MAX_VALUE) << 32) + number);
    }
}

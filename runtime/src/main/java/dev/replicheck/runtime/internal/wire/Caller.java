package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.internal.codec.Parts.Writable;
import org.jspecify.annotations.Nullable;

/**
 * Who makes a call: a player or a worker.
 *
 * @param boot tells apart the processes that have had this name, since each numbers its calls from 1
 */
public record Caller(String name, boolean player, long boot) implements Comparable<Caller>, Writable {
    // Written out because every call compares it, and a record's own is slow in a cold JVM.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Caller that && boot == that.boot && player == that.player && name.equals(that.name);
    }

    @Override
    public int hashCode() {
        return 31 * name.hashCode() + (int) (boot ^ (boot >>> 32));
    }

    // A client chooses its boot. Being comparable keeps a table fast though it chooses them to collide.
    @Override
    public int compareTo(Caller other) {
        int order = boot != other.boot ? Long.compare(boot, other.boot) : name.compareTo(other.name);
        return order != 0 ? order : Boolean.compare(player, other.player);
    }

    @Override
    public void write(ByteWriter out) {
        out.writeString(name);
        out.writeBoolean(player);
        out.writeLong(boot);
    }

    static Caller read(ByteReader in) {
        return new Caller(in.readString(), in.readBoolean(), in.readLong());
    }
}

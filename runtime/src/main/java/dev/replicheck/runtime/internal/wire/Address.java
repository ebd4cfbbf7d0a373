package dev.replicheck.runtime.internal.wire;

import static dev.replicheck.runtime.internal.codec.Parts.put;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.internal.codec.Parts.Writable;

/** Where a node listens, for streams and for datagrams alike. */
public record Address(String host, int port) implements Writable {
    @Override
    public String toString() {
        return host + ":" + port;
    }

    @Override
    public void write(ByteWriter out) {
        put(out, host, port);
    }

    public static Address read(ByteReader in) {
        return new Address(in.readString(), in.readInt());
    }
}

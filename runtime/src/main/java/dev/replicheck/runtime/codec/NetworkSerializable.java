package dev.replicheck.runtime.codec;

/** A mutable type that encodes itself. It needs a constructor without arguments, which may be private. */
public interface NetworkSerializable {
    /** Appends this value. */
    void write(ByteWriter out);

    /** Fills this new instance from exactly what {@link #write} appended. */
    void read(ByteReader in);
}

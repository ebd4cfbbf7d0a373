package dev.replicheck.runtime.codec;

import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Encodes one type. Equal values must give equal bytes, since the runtime compares values by their bytes.
 *
 * @param <T> the type of the values
 */
public interface Codec<T> {
    /** Appends {@code value}. */
    void write(T value, ByteWriter out);

    /** Reads exactly what {@link #write} appended. The bytes may come from a hostile client. */
    T read(ByteReader in);

    /** Returns a codec made of two functions. */
    static <T> Codec<T> of(BiConsumer<T, ByteWriter> write, Function<ByteReader, T> read) {
        return new Codec<>() {
            @Override
            public void write(T value, ByteWriter out) {
                write.accept(value, out);
            }

            @Override
            public T read(ByteReader in) {
                return read.apply(in);
            }
        };
    }
}

package dev.replicheck.runtime.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.Codec;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.codec.ValueTooLargeException;
import java.util.Arrays;

/**
 * A Java type with its codec.
 *
 * @param shape describes the encoding, so that another build can read it
 * @param mutable whether a value can change in place
 * @param custom whether code of the game's takes part in encoding
 */
public record ValueType<T>(Class<?> raw, Shape shape, Codec<T> codec, boolean mutable, boolean custom) {
    /** The most bytes that one key, value or list of arguments may take. */
    public static final int MAX_BYTES = 0xFFFF;

    public byte[] encode(T value) {
        ByteWriter out = new ByteWriter();
        codec.write(value, out);
        byte[] bytes = out.toByteArray();
        if (bytes.length > MAX_BYTES) {
            throw new ValueTooLargeException(
                    "A " + raw.getSimpleName() + " of " + bytes.length + " bytes passes the limit of " + MAX_BYTES);
        }
        return bytes;
    }

    public T decode(byte[] bytes) {
        return decode(bytes, 0, bytes.length);
    }

    /** Decodes the bytes from index {@code from} up to {@code to}. */
    @SuppressWarnings("unchecked") // It is the codec of T.
    public T decode(byte[] bytes, int from, int to) {

        // Most keys and variables are these, and every copy decodes each one.
        if (codec == BuiltInCodec.INTEGER && to - from == Integer.BYTES) {
            return (T) Integer.valueOf((int) Bytes.unsignedIntAt(bytes, from));
        }
        ByteReader in = new ByteReader(bytes, from, to - from);
        T value = read(in);
        in.requireEnd();
        return value;
    }

    /** Reads a value. Whatever a game's codec or constructor throws at bad bytes becomes a refusal of them. */
    public T read(ByteReader in) {
        try {
            return requireNonNull(codec.read(in), "The codec returned null");
        } catch (MalformedDataException | UntranslatableException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new MalformedDataException("Not a valid " + raw.getSimpleName() + ": " + e, e);
        }
    }

    /**
     * Returns this type as a build that gives it another shape encodes it. Its codec is for one thread, and throws {@link
     * UntranslatableException} at a value that one of the builds cannot hold.
     */
    public ValueType<T> as(Shape theirs) {
        Translation outward = Translation.whole(shape, theirs);
        if (outward.changesNothing()) {
            return this;
        }
        Translation inward = Translation.whole(theirs, shape);
        Codec<T> translating = Codec.of((value, out) -> out.writeRaw(outward.apply(encode(value))), in -> {
            byte[] own = inward.applyToNext(in);
            try {
                return decode(own);
            } catch (MalformedDataException e) {
                throw new UntranslatableException(String.valueOf(e.getMessage()));
            }
        });
        return new ValueType<>(raw, theirs, translating, mutable, custom);
    }

    /** Returns the value that {@code bytes} hold as text, or else the bytes. */
    public String describe(byte[] bytes) {
        try {
            T value = decode(bytes);
            if (value instanceof byte[] array) {
                return Arrays.toString(array);
            }
            // Object's own toString holds an identity hash, which says nothing and differs between runs.
            String text = value.toString();
            return text.contains("@" + Integer.toHexString(value.hashCode()))
                    ? raw.getSimpleName() + " 0x" + new Bytes(bytes)
                    : text;
        } catch (MalformedDataException e) {
            return "0x" + new Bytes(bytes);
        }
    }
}

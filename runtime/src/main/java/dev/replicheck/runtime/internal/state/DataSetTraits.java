package dev.replicheck.runtime.internal.state;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.Codec;
import dev.replicheck.runtime.internal.codec.Shape;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.schema.DeclaredMember;
import dev.replicheck.runtime.math.Vec3;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a data set departs from a reliable, exact variable.
 *
 * @param threshold 0 if it is not throttled
 */
public record DataSetTraits(boolean unreliable, @Nullable Quantiser quantiser, double threshold) {
    static final DataSetTraits EXACT = new DataSetTraits(false, null, 0);

    public DataSetTraits asUnreliable() {
        return new DataSetTraits(true, quantiser, threshold);
    }

    public DataSetTraits quantised(double min, double max, int bits) {
        return new DataSetTraits(unreliable, new Quantiser(min, max, bits), threshold);
    }

    public DataSetTraits throttled(double least) {
        if (!(least > 0)) {
            throw new IllegalArgumentException("A threshold must be positive, not " + least);
        }
        return new DataSetTraits(unreliable, quantiser, least);
    }

    /** Returns the type as these traits encode it, or throws if they do not fit it. */
    ValueType<Object> applyTo(ValueType<Object> declared, String field) {
        if (threshold > 0 && declared.raw() != Vec3.class && !Number.class.isAssignableFrom(declared.raw())) {
            throw new IllegalStateException(field + " cannot be throttled: it is neither a number nor a Vec3");
        }
        ValueType<Object> encoded = quantiser == null ? declared : quantiser.apply(declared.raw());
        if (encoded == null) {
            throw new IllegalStateException(field + " cannot be quantised: it is not a Float, a Double or a Vec3");
        }
        return encoded;
    }

    boolean holdsBack(Object sent, Object value) {
        if (threshold == 0) {
            return false;
        }
        double distance = value instanceof Vec3 vector
                ? vector.distanceTo((Vec3) sent)
                : Math.abs(((Number) value).doubleValue() - ((Number) sent).doubleValue());
        return distance < threshold;
    }

    /** Describes what builds must agree on. */
    List<String> words() {
        List<String> words = new ArrayList<>(unreliable ? List.of(DeclaredMember.UNRELIABLE) : List.of());
        if (quantiser != null) {
            // JDKs differ in how they print a double.
            words.add(DeclaredMember.QUANTISED + " from " + NumberOutput.toString(quantiser.min(), true) + " to "
                    + NumberOutput.toString(quantiser.max(), true) + " in " + quantiser.bits() + " bits");
        }
        return words;
    }

    /** Rounds numbers in a range to a few bits. */
    public record Quantiser(double min, double max, int bits) {
        public Quantiser {
            if (!(min < max && Double.isFinite(max - min)) || bits < 1 || bits > 32) {
                throw new IllegalArgumentException("Quantising needs min < max and 1 to 32 bits, but the range is "
                        + min + " to " + max + " with " + bits + " bits");
            }
        }

        /** Returns the lossy form of a type, or null if it cannot be quantised. */
        @Nullable
        ValueType<Object> apply(Class<?> type) {
            Codec<Object> codec;
            if (type == Float.class || type == Double.class) {
                codec = Codec.of(
                        (value, out) -> write(((Number) value).doubleValue(), out),
                        in -> type == Float.class ? (Object) (float) read(in) : (Object) read(in));
            } else if (type == Vec3.class) {
                codec = Codec.of(
                        (value, out) -> {
                            Vec3 vector = (Vec3) value;
                            write(vector.x(), out);
                            write(vector.y(), out);
                            write(vector.z(), out);
                        },
                        in -> new Vec3((float) read(in), (float) read(in), (float) read(in)));
            } else {
                return null;
            }
            return new ValueType<>(type, Shape.custom("Quantised", codec), codec, false, false);
        }

        private void write(double value, ByteWriter out) {
            long step = Math.round((Math.max(min, Math.min(max, value)) - min) / (max - min) * steps());
            for (int shift = 0; shift < bits; shift += 8) {
                out.writeByte((int) (step >>> shift));
            }
        }

        private double read(ByteReader in) {
            long step = 0;
            for (int shift = 0; shift < bits; shift += 8) {
                step |= (in.readByte() & 0xFFL) << shift;
            }
            return min + (max - min) * Math.min(step, steps()) / steps();
        }

        private long steps() {
            return (1L << bits) - 1;
        }
    }
}

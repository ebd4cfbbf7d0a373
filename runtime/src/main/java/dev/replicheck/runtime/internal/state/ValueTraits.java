package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.math.Vec3;
import org.jspecify.annotations.Nullable;

/**
 * How a data set departs from a reliable, exact variable.
 *
 * @param threshold 0 if it is not throttled
 */
public record ValueTraits(boolean unreliable, @Nullable Quantiser quantiser, double threshold) {
    static final ValueTraits EXACT = new ValueTraits(false, null, 0);

    public ValueTraits asUnreliable() {
        return new ValueTraits(true, quantiser, threshold);
    }

    public ValueTraits quantised(Quantiser rounding) {
        return new ValueTraits(unreliable, rounding, threshold);
    }

    public ValueTraits throttled(double least) {
        if (!(least > 0)) {
            throw new IllegalArgumentException("A threshold must be positive, not " + least);
        }
        return new ValueTraits(unreliable, quantiser, least);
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
}

package dev.replicheck.runtime.math;

import org.jspecify.annotations.Nullable;

/** A point or a direction. The y axis points up. */
public record Vec3(float x, float y, float z) {
    /** The origin. */
    public static final Vec3 ZERO = new Vec3(0, 0, 0);

    /** Returns the sum of this and {@code other}. */
    public Vec3 plus(Vec3 other) {
        return new Vec3(x + other.x, y + other.y, z + other.z);
    }

    /** Returns the vector from {@code other} to this. */
    public Vec3 minus(Vec3 other) {
        return new Vec3(x - other.x, y - other.y, z - other.z);
    }

    /** Returns this, scaled. */
    public Vec3 times(float factor) {
        return new Vec3(x * factor, y * factor, z * factor);
    }

    /** Returns the distance from the origin. */
    public float length() {
        return (float) StrictMath.sqrt((double) x * x + (double) y * y + (double) z * z);
    }

    /** Returns the distance between this and {@code other}. */
    public float distanceTo(Vec3 other) {
        return minus(other).length();
    }

    // Written out because every move compares it, and a record's own is slow in a cold JVM.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Vec3 that
                && Float.compare(x, that.x) == 0
                && Float.compare(y, that.y) == 0
                && Float.compare(z, that.z) == 0;
    }

    @Override
    public int hashCode() {
        return 31 * (31 * Float.hashCode(x) + Float.hashCode(y)) + Float.hashCode(z);
    }

    @Override
    public String toString() {
        return "(" + x + ", " + y + ", " + z + ")";
    }
}

package dev.replicheck.runtime.math;

/** A rotation, as a unit quaternion. */
public record Quat(float x, float y, float z, float w) {
    /** No rotation. */
    public static final Quat IDENTITY = new Quat(0, 0, 0, 1);

    /** Returns a turn about the y axis, anticlockwise as seen from above. */
    public static Quat yaw(double radians) {
        return new Quat(0, (float) StrictMath.sin(radians / 2), 0, (float) StrictMath.cos(radians / 2));
    }

    /** Returns the rotation that applies {@code first} and then this. */
    public Quat times(Quat first) {
        return new Quat(
                w * first.x + x * first.w + y * first.z - z * first.y,
                w * first.y - x * first.z + y * first.w + z * first.x,
                w * first.z + x * first.y - y * first.x + z * first.w,
                w * first.w - x * first.x - y * first.y - z * first.z);
    }

    /** Returns {@code vector}, rotated. */
    public Vec3 rotate(Vec3 vector) {
        Quat turned = times(new Quat(vector.x(), vector.y(), vector.z(), 0)).times(new Quat(-x, -y, -z, w));
        return new Vec3(turned.x, turned.y, turned.z);
    }
}

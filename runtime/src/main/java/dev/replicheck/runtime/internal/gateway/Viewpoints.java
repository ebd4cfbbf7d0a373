package dev.replicheck.runtime.internal.gateway;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.math.Vec3;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The entities that one player looks out from in one cell. They keep a box around them, so that an army out of range is
 * dismissed with one comparison. The box only grows as they move, until it is {@linkplain #tighten tightened}.
 */
final class Viewpoints {
    /** A distance is rounded to a float, and so may come out this much shorter than the way to the box. */
    private static final double ROUNDING = 1.001;

    private final Map<CachedEntity, Vec3> positions = new LinkedHashMap<>();
    private final float[] low = new float[3];
    private final float[] high = new float[3];

    void put(CachedEntity entity, Vec3 position) {
        positions.put(entity, position);
        include(position, positions.size() == 1);
    }

    /** Removes a viewpoint, and returns whether it was the last. */
    boolean remove(CachedEntity entity) {
        requireNonNull(positions.remove(entity));
        return positions.isEmpty();
    }

    void tighten() {
        boolean first = true;
        for (Vec3 position : positions.values()) {
            include(position, first);
            first = false;
        }
    }

    boolean see(Vec3 target, float reach) {
        double x = gap(target.x(), 0);
        double y = gap(target.y(), 1);
        double z = gap(target.z(), 2);
        if (x * x + y * y + z * z > ROUNDING * reach * reach) {
            return false;
        }
        for (Vec3 position : positions.values()) {
            if (position.distanceTo(target) <= reach) {
                return true;
            }
        }
        return false;
    }

    private void include(Vec3 position, boolean alone) {
        include(position.x(), 0, alone);
        include(position.y(), 1, alone);
        include(position.z(), 2, alone);
    }

    private void include(float coordinate, int axis, boolean alone) {
        low[axis] = alone ? coordinate : Math.min(low[axis], coordinate);
        high[axis] = alone ? coordinate : Math.max(high[axis], coordinate);
    }

    private double gap(double coordinate, int axis) {
        return Math.max(0, Math.max(low[axis] - coordinate, coordinate - high[axis]));
    }
}

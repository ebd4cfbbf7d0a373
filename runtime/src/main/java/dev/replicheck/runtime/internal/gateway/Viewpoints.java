package dev.replicheck.runtime.internal.gateway;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.math.Vec3;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The entities that one player looks out from in one cell. They keep a box around them, so that an army out of range is
 * dismissed with one comparison. The box only grows as they move, until it is {@linkplain #tighten tightened}.
 */
final class Viewpoints {
    /** A distance is rounded to a float, and so may come out this much shorter than the way to the box. */
    private static final double ROUNDING = 1.001;

    private final Set<CachedEntity> members = new LinkedHashSet<>();
    private Vec3 low = Vec3.ZERO;
    private Vec3 high = Vec3.ZERO;

    void add(CachedEntity entity) {
        members.add(entity);
        onMoved(positionOf(entity));
    }

    void onMoved(Vec3 position) {
        include(position, members.size() == 1);
    }

    /** Removes a viewpoint, and returns whether it was the last. */
    boolean remove(CachedEntity entity) {
        members.remove(entity);

        return members.isEmpty();
    }

    void tighten() {
        if (members.size() > 1) {
            boolean first = true;
            for (CachedEntity member : members) {
                include(positionOf(member), first);
                first = false;
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // Only a lone viewpoint is both corners.
    boolean see(Vec3 target, float reach) {
        if (low == high) {
            return low.distanceTo(target) <= reach;
        }
        double x = gap(target.x(), low.x(), high.x());
        double y = gap(target.y(), low.y(), high.y());
        double z = gap(target.z(), low.z(), high.z());
        if (x * x + y * y + z * z > ROUNDING * reach * reach) {
            return false;
        }
        for (CachedEntity member : members) {
            if (positionOf(member).distanceTo(target) <= reach) {
                return true;
            }
        }
        return false;
    }

    private void include(Vec3 at, boolean alone) {

        if (alone) {
            low = at;
            high = at;
        } else {
            low = new Vec3(Math.min(low.x(), at.x()), Math.min(low.y(), at.y()), Math.min(low.z(), at.z()));
            high = new Vec3(Math.max(high.x(), at.x()), Math.max(high.y(), at.y()), Math.max(high.z(), at.z()));
        }
    }

    private static Vec3 positionOf(CachedEntity member) {
        return requireNonNull(member.envelope().position());
    }

    private static double gap(double coordinate, float low, float high) {
        return coordinate < low ? low - coordinate : coordinate > high ? coordinate - high : 0;
    }
}

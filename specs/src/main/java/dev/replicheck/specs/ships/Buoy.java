package dev.replicheck.specs.ships;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.reflect.Setting;

/** Scenery: it never changes, so each node loads its own and nothing about it is sent. */
public final class Buoy extends Component {
    @Setting
    private Vec3 at = Vec3.ZERO;

    /** Returns where the buoy floats. */
    public Vec3 at() {
        return at;
    }
}

package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.simnet.internal.World;
import java.util.function.BooleanSupplier;

/**
 * The time in which a node that the test gave a build of its own may be refused. It ends when the node is first
 * admitted, so that one which a later deploy shuts out is not excused.
 */
final class Probation {
    private final World world;
    private final BooleanSupplier isAdmitted;
    private boolean isOn;
    private boolean isWatching;

    Probation(World world, BooleanSupplier isAdmitted) {
        this.world = world;
        this.isAdmitted = isAdmitted;
    }

    void begin() {
        isOn = true;
        if (!isWatching) {
            isWatching = true;
            world.afterEachEvent(() -> isOn = isOn && !isAdmitted.getAsBoolean());
        }
    }

    void end() {
        isOn = false;
    }

    boolean isOn() {
        return isOn;
    }
}

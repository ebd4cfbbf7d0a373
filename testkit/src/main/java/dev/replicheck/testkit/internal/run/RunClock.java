package dev.replicheck.testkit.internal.run;

import dev.replicheck.simnet.internal.World;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Makes a run's time pass. That is virtual time, unless a run on real sockets has put its event loop in charge. */
public final class RunClock {
    /** What takes the place of virtual time. */
    @FunctionalInterface
    public interface Driver {
        /** As {@link RunClock#advanceUntil}. The world's timers must fire on the way, since steps are scheduled there. */
        boolean advance(World world, BooleanSupplier done, long deadline);
    }

    private final World world;
    private @Nullable Driver driver;

    RunClock(World world) {
        this.world = world;
    }

    public void drive(Driver replacement) {
        driver = replacement;
    }

    public void advanceBy(long nanos) {
        long deadline = world.now() + nanos;
        if (driver == null) {
            world.runUntil(deadline);
        } else {
            driver.advance(world, () -> false, deadline);
        }
    }

    /** Advances until the condition holds or the deadline comes, and says whether it held. */
    public boolean advanceUntil(BooleanSupplier done, long deadline) {
        return driver == null ? world.runUntil(done, deadline) : driver.advance(world, done, deadline);
    }
}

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

    /** A wait that polls a condition, which can tell by it a new wait from the next poll of the last. */
    public final class Wait {
        private final long start = world.now();
        private final long bound;
        private boolean polling;

        private Wait(long bound) {
            this.bound = bound;
        }

        public long bound() {
            return bound;
        }

        public long waited() {
            return world.now() - start;
        }

        public boolean isPolling() {
            return polling;
        }

        void poll(Runnable condition) {
            polling = true;
            try {
                world.withoutAdvancing(condition);
            } finally {
                polling = false;
            }
            world.scheduler().throwIfFailed();
        }
    }

    private final World world;
    private @Nullable Driver driver;
    private Wait lastWait;

    RunClock(World world) {
        this.world = world;
        lastWait = new Wait(0);
    }

    Wait beginWait(long bound) {
        lastWait = new Wait(bound);
        return lastWait;
    }

    public Wait lastWait() {
        return lastWait;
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

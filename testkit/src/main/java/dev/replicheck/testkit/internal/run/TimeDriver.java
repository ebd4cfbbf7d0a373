package dev.replicheck.testkit.internal.run;

import dev.replicheck.simnet.internal.World;
import java.util.function.BooleanSupplier;

/** What makes time pass. Virtual time is the default; a run on real sockets pumps an event loop here. */
@FunctionalInterface
public interface TimeDriver {
    /**
     * Lets the world run until {@code done} holds or its time reaches the deadline, and says whether it held. The
     * world's own timers must fire on the way, since steps and undoing are scheduled there.
     */
    boolean advance(World world, BooleanSupplier done, long deadline);
}

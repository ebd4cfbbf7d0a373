package dev.replicheck.runtime.entity;

import dev.replicheck.runtime.bus.Bus;
import dev.replicheck.runtime.bus.Handlers;
import java.time.Duration;

/** Runs at each tick of a node while it is connected to {@link #BUS}. */
@FunctionalInterface
public interface TickHandler {
    /** The tick bus. Handlers with a lower order run first. */
    Bus<TickHandler> BUS = Bus.of(TickHandler.class, Handlers.ORDERED);

    /** Advances by {@code delta}, the length of a tick. */
    void onTick(long tick, Duration delta);
}

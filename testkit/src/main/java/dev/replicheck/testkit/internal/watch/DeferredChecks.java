package dev.replicheck.testkit.internal.watch;

import dev.replicheck.simnet.internal.World;
import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;

/** Work that the watchers put off. It runs between events and is no event itself, so watching never changes a run. */
final class DeferredChecks {
    /** How long after something has gone a message or a table may still mention it. */
    static final long MEMORY_NANOS = Duration.ofMinutes(2).toNanos();

    private record Item(long due, long turn, Runnable work) {}

    private final World world;
    private final long tickNanos;
    private final Queue<Item> items =
            new PriorityQueue<>(Comparator.comparingLong(Item::due).thenComparingLong(Item::turn));
    private long turns;

    DeferredChecks(World world, long tickNanos) {
        this.world = world;
        this.tickNanos = tickNanos;
        world.afterEachEvent(() -> {
            while (!items.isEmpty() && items.element().due() <= world.now()) {
                items.remove().work().run();
            }
        });
    }

    void afterThisEvent(Runnable work) {
        after(0, work);
    }

    void afterATick(Runnable work) {
        after(tickNanos + 1, work);
    }

    void after(long delay, Runnable work) {
        items.add(new Item(world.now() + delay, turns++, work));
    }
}

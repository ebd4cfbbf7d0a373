package dev.replicheck.testkit.internal.probe;

import dev.replicheck.simnet.internal.World;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/** Work that the watchers put off. It runs between events and is no event itself, so watching never changes a run. */
final class Agenda {
    /** How long after something has gone a message or a table may still mention it. */
    static final long MEMORY_NANOS = Duration.ofMinutes(2).toNanos();

    private record Item(long due, Runnable work) {}

    private final World world;
    private final long tickNanos;
    private final Deque<Item> afterEvent = new ArrayDeque<>();
    private final Deque<Item> afterTick = new ArrayDeque<>();
    private final Deque<Item> muchLater = new ArrayDeque<>();
    private long nextDue = Long.MAX_VALUE;

    Agenda(World world, long tickNanos) {
        this.world = world;
        this.tickNanos = tickNanos;
        world.afterEachEvent(this::runWhatIsDue);
    }

    void afterThisEvent(Runnable work) {
        add(afterEvent, 0, work);
    }

    void afterATick(Runnable work) {
        add(afterTick, tickNanos + 1, work);
    }

    void onceForgotten(Runnable work) {
        add(muchLater, MEMORY_NANOS, work);
    }

    private void add(Deque<Item> queue, long delay, Runnable work) {
        long due = world.now() + delay;
        queue.add(new Item(due, work));
        nextDue = Math.min(nextDue, due);
    }

    private void runWhatIsDue() {
        if (world.now() >= nextDue) {
            nextDue = Long.MAX_VALUE;
            drain(afterEvent);
            drain(afterTick);
            drain(muchLater);
        }
    }

    private void drain(Deque<Item> queue) {
        while (!queue.isEmpty() && queue.element().due() <= world.now()) {
            queue.remove().work().run();
        }
        if (!queue.isEmpty()) {
            nextDue = Math.min(nextDue, queue.element().due());
        }
    }
}

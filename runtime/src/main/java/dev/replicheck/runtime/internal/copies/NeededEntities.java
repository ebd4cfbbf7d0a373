package dev.replicheck.runtime.internal.copies;

import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.state.Replica;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The entities that a node's game code waits for, or keeps in view. */
final class NeededEntities {
    // An entity that is gone never arrives, and must not keep a worker from leaving.
    private static final long PATIENCE_NANOS = Duration.ofSeconds(5).toNanos();

    private record Waiter(Consumer<Entity> action, long since) {}

    private final NodeLoop loop;
    private final Consumer<EntityId> onChange;
    private final Map<EntityId, List<Waiter>> awaited = new HashMap<>();
    private final Map<EntityId, Integer> keptInView = new HashMap<>();

    NeededEntities(NodeLoop loop, Consumer<EntityId> onChange) {
        this.loop = loop;
        this.onChange = onChange;
    }

    boolean includes(EntityId id) {
        return awaited.containsKey(id) || keptInView.containsKey(id);
    }

    int awaitedCount() {
        return awaited.size();
    }

    boolean hasWaitBegunBy(long nanos) {
        for (List<Waiter> waiters : awaited.values()) {
            for (Waiter waiter : waiters) {
                if (waiter.since <= nanos && loop.now() - waiter.since < PATIENCE_NANOS) {
                    return true;
                }
            }
        }
        return false;
    }

    Subscription await(EntityId id, Consumer<Entity> action) {
        Waiter waiter = new Waiter(action, loop.now());
        awaited.computeIfAbsent(id, absent -> new ArrayList<>()).add(waiter);
        onChange.accept(id);
        return () -> {
            List<Waiter> waiters = awaited.get(id);
            if (waiters != null && waiters.remove(waiter) && waiters.isEmpty()) {
                awaited.remove(id);
                onChange.accept(id);
            }
        };
    }

    Subscription keepInView(EntityId id) {
        keptInView.merge(id, 1, Integer::sum);
        onChange.accept(id);
        return new Subscription() {
            private boolean cancelled;

            @Override
            public void cancel() {
                if (!cancelled) {
                    cancelled = true;
                    keptInView.computeIfPresent(id, (key, count) -> count == 1 ? null : count - 1);
                    onChange.accept(id);
                }
            }
        };
    }

    /** Runs the actions that waited for a copy that has just spawned. */
    void arrived(Replica replica) {
        List<Waiter> waiters = awaited.get(replica.id());
        if (waiters == null) {
            return;
        }
        // One by one, since an action may cancel those behind it.
        while (!waiters.isEmpty() && !replica.isGone()) {
            Waiter waiter = waiters.remove(0);
            loop.guard(
                    "an action that waited for '" + replica.name() + "'", () -> waiter.action.accept(replica.entity()));
        }
        if (waiters.isEmpty()) {
            awaited.remove(replica.id(), waiters);
            onChange.accept(replica.id());
        }
    }
}

package dev.replicheck.testkit.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.internal.worker.Role;
import dev.replicheck.simnet.internal.SimHost;
import dev.replicheck.simnet.internal.World;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs the test's code on an entity's writer, and keeps it while there is none. */
final class AuthorityTasks {
    /**
     * Code for whichever worker can write an entity.
     *
     * @param isDue asked once there is such a worker
     */
    record Task(
            TrackedEntity entity, String what, Predicate<WorkerHandle> isDue, BiConsumer<WorkerHandle, Entity> code) {}

    private record Waiting(long turn, Task task) {}

    private static final int MOST_ENTITIES_SHOWN = 5;

    private final World world;
    private final NodeHandles handles;
    // By entity, since tasks pile up for one that is lost, and all are considered after each event.
    private final Map<TrackedEntity, Deque<Waiting>> queues = new LinkedHashMap<>();
    private long turns;
    private boolean scheduled;

    AuthorityTasks(World world, NodeHandles handles) {
        this.world = world;
        this.handles = handles;
        world.afterEachEvent(this::scheduleIfDue);
    }

    void submit(Task task) {
        WorkerHandle writer = task.entity().writer();
        // Inside a node's own code, waiting tasks could run in the middle of that; they keep their turn instead.
        if (writer != null && writer.isAwake() && task.isDue().test(writer) && firstDue(task.entity()) == null) {
            run(task, writer);
        } else {
            keep(task);
        }
    }

    /** To call in a cluster that is otherwise settled, where an entity that no worker holds will not come back. */
    void dropThoseOfLostEntities() {
        queues.keySet().removeIf(entity -> !entity.exists());
    }

    /** One line for each entity, which names the oldest task. */
    List<String> waitingFor() {
        List<String> lines = new ArrayList<>();
        queues.forEach((entity, queue) -> {
            if (lines.size() < MOST_ENTITIES_SHOWN) {
                lines.add(queue.element().task().what() + " of " + entity.label() + " has not run"
                        + (entity.writer() == null ? ": " + entity.whyNoWriter() : ""));
            }
        });
        if (queues.size() > lines.size()) {
            lines.add("and code for " + (queues.size() - lines.size()) + " more entities has not run");
        }
        return lines;
    }

    // A hook must only look. An event of no host at this instant is the very next to fire.
    private void scheduleIfDue() {
        if (!queues.isEmpty() && !scheduled && mayBeDue() && firstDue() != null) {
            scheduled = true;
            world.at(world.now(), "code for an authority", this::runFirstDue);
        }
    }

    private void runFirstDue() {
        scheduled = false;
        Waiting due = firstDue();
        if (due != null) {
            TrackedEntity entity = due.task().entity();
            Deque<Waiting> queue = requireNonNull(queues.get(entity));
            queue.remove(due);
            if (queue.isEmpty()) {
                queues.remove(entity);
            }
            run(due.task(), requireNonNull(entity.writer()));
        }
    }

    private void keep(Task task) {
        queues.computeIfAbsent(task.entity(), entity -> new ArrayDeque<>()).add(new Waiting(turns++, task));
    }

    /** A node's event can make a writer of that node alone. */
    private boolean mayBeDue() {
        SimHost last = world.lastHost();
        if (last == null) {
            return true;
        }
        if (handles.find(last.name()) instanceof WorkerHandle worker) {
            for (TrackedEntity entity : queues.keySet()) {
                if (worker.roleOf(entity.id()) == Role.AUTHORITY) {
                    return true;
                }
            }
        }
        return false;
    }

    private @Nullable Waiting firstDue() {
        Waiting first = null;
        for (TrackedEntity entity : queues.keySet()) {
            Waiting due = firstDue(entity);
            if (due != null && (first == null || due.turn() < first.turn())) {
                first = due;
            }
        }
        return first;
    }

    private @Nullable Waiting firstDue(TrackedEntity entity) {
        Deque<Waiting> queue = queues.get(entity);
        WorkerHandle writer = queue == null ? null : entity.writer();
        if (queue != null && writer != null && writer.isAwake()) {
            for (Waiting waiting : queue) {
                if (waiting.task().isDue().test(writer)) {
                    return waiting;
                }
            }
        }
        return null;
    }

    private void run(Task task, WorkerHandle writer) {
        // A host that has just resumed first works off its backlog, which can cost it the authority.
        writer.run(() -> {
            if (task.entity().writer() == writer) {
                task.code()
                        .accept(
                                writer,
                                requireNonNull(writer.copy(task.entity().id())).entity());
            } else {
                keep(task);
            }
        });
    }
}

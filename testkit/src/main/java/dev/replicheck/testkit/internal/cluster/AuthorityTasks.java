package dev.replicheck.testkit.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.simnet.internal.SimHost;
import dev.replicheck.simnet.internal.World;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Runs the test's code on an entity's writer, and keeps it while there is none. */
final class AuthorityTasks {
    /** Code for whichever worker can write an entity. */
    static final class Task {
        final TrackedEntity entity;
        final String what;
        final @Nullable WorkerHandle heir;
        final BiConsumer<WorkerHandle, Entity> code;
        long turn;

        Task(TrackedEntity entity, String what, @Nullable WorkerHandle heir, BiConsumer<WorkerHandle, Entity> code) {
            this.entity = entity;
            this.what = what;
            this.heir = heir;
            this.code = code;
        }

        boolean isDueOn(WorkerHandle writer) {
            return heir == null || !heir.isStaying() || writer.node().workers().contains(heir.name());
        }
    }

    private static final int MOST_ENTITIES_SHOWN = 5;

    private final World world;
    private final NodeHandles handles;
    /** The entities that have tasks. Those pile up for one that is lost, and all are considered after each event. */
    private final List<TrackedEntity> waiting = new ArrayList<>();

    private long turns;
    private boolean scheduled;

    AuthorityTasks(World world, NodeHandles handles) {
        this.world = world;
        this.handles = handles;
        world.afterEachEvent(this::scheduleIfDue);
    }

    /** Code that hands the entity to an heir also waits until the writer has heard of that worker. */
    void submit(TrackedEntity entity, String what, @Nullable WorkerHandle heir, BiConsumer<WorkerHandle, Entity> code) {
        Task task = new Task(entity, what, heir, code);
        WorkerHandle writer = entity.writer();
        // Inside a node's own code, waiting tasks could run in the middle of that; they keep their turn instead.
        if (writer != null && writer.isAwake() && task.isDueOn(writer) && firstDue(entity.tasks, writer) == null) {
            run(task, writer);
        } else {
            keep(task);
        }
    }

    /** To ask in a cluster that is otherwise settled, where an entity that no worker holds will not come back. */
    boolean areDone() {
        for (int i = waiting.size() - 1; i >= 0; i--) {
            if (!waiting.get(i).exists()) {
                waiting.remove(i).tasks.clear();
            }
        }
        return waiting.isEmpty();
    }

    /** One line for each entity, which names the oldest task. */
    List<String> waitingFor() {
        List<String> lines = new ArrayList<>();
        for (TrackedEntity entity : waiting.subList(0, Math.min(waiting.size(), MOST_ENTITIES_SHOWN))) {
            lines.add(entity.tasks.element().what + " of " + entity.label + " has not run"
                    + (entity.writer() == null ? ": " + entity.whyNoWriter() : ""));
        }
        if (waiting.size() > lines.size()) {
            lines.add("and code for " + (waiting.size() - lines.size()) + " more entities has not run");
        }
        return lines;
    }

    // A hook must only look. An event of no host at this instant is the very next to fire.
    private void scheduleIfDue() {
        if (waiting.isEmpty()) {
            return;
        }
        // Only a worker's own event makes it a writer. One of no host may wake a writer, or end the wait for an heir.
        SimHost host = world.lastHost();
        WorkerHandle worker = host != null && handles.find(host.name()) instanceof WorkerHandle it ? it : null;
        if ((host == null || worker != null) && firstDue(worker) != null && !scheduled) {
            scheduled = true;
            world.at(world.now(), "code for an authority", this::runFirstDue);
        }
    }

    private void runFirstDue() {
        scheduled = false;
        Task due = firstDue(null);
        if (due != null) {
            due.entity.tasks.remove(due);
            if (due.entity.tasks.isEmpty()) {
                waiting.remove(due.entity);
            }
            run(due, requireNonNull(due.entity.writer()));
        }
    }

    private void keep(Task task) {
        if (task.entity.tasks.isEmpty()) {
            waiting.add(task.entity);
        }
        task.turn = turns++;
        task.entity.tasks.add(task);
    }

    /** The oldest task that can run on this worker, or for null on the known writers. */
    private @Nullable Task firstDue(@Nullable WorkerHandle worker) {
        Task first = null;
        for (int i = 0; i < waiting.size(); i++) {
            TrackedEntity entity = waiting.get(i);
            WorkerHandle writer = entity.writerIf(worker);
            Task due = writer != null && writer.isAwake() ? firstDue(entity.tasks, writer) : null;
            if (due != null && (first == null || due.turn < first.turn)) {
                first = due;
            }
        }
        return first;
    }

    private static @Nullable Task firstDue(Deque<Task> queue, WorkerHandle writer) {
        for (Task task : queue) {
            if (task.isDueOn(writer)) {
                return task;
            }
        }
        return null;
    }

    private void run(Task task, WorkerHandle writer) {
        // A host that has just resumed first works off its backlog, which can cost it the authority.
        writer.run(() -> {
            if (task.entity.writer() == writer) {
                task.code.accept(
                        writer, requireNonNull(writer.copy(task.entity.id)).entity());
            } else {
                keep(task);
            }
        });
    }
}

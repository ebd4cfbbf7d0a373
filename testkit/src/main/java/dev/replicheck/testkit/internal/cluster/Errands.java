package dev.replicheck.testkit.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.simnet.internal.SimHost;
import dev.replicheck.simnet.internal.World;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs the test's code on an entity's writer, and keeps it while there is none. */
final class Errands {
    /**
     * Code for whichever worker can write an entity.
     *
     * @param isDue asked once there is such a worker
     */
    record Errand(
            Whereabouts entity, String what, Predicate<WorkerHandle> isDue, BiConsumer<WorkerHandle, Entity> code) {}

    private final World world;
    private final Roster roster;
    private final List<Errand> waiting = new ArrayList<>();
    private final Set<Whereabouts> awaited = new LinkedHashSet<>();
    private boolean scheduled;

    Errands(World world, Roster roster) {
        this.world = world;
        this.roster = roster;
        world.afterEachEvent(this::scheduleIfDue);
    }

    void submit(Errand errand) {
        // Inside a node's own code, waiting errands could run in the middle of that; they keep their turn instead.
        if (waiting.isEmpty()
                || waiting.stream()
                        .noneMatch(earlier -> earlier.entity() == errand.entity() && runnerOf(earlier) != null)) {
            WorkerHandle writer = runnerOf(errand);
            if (writer != null) {
                run(errand, writer);
                return;
            }
        }
        keep(errand);
    }

    /** To call in a cluster that is otherwise settled, where an entity that no worker holds will not come back. */
    void dropThoseOfLostEntities() {
        waiting.removeIf(errand -> !errand.entity().exists());
        awaited.removeIf(entity -> !entity.exists());
    }

    List<String> waitingFor() {
        return waiting.stream()
                .map(errand -> errand.what() + " of " + errand.entity().label() + " has not run"
                        + (errand.entity().writer() == null
                                ? ": " + errand.entity().whyNoWriter()
                                : ""))
                .distinct()
                .toList();
    }

    // A hook must only look. An event of no host at this instant is the very next to fire.
    private void scheduleIfDue() {
        if (!waiting.isEmpty() && !scheduled && mayBeDue() && firstDue() >= 0) {
            scheduled = true;
            world.at(world.now(), "code for an authority", () -> {
                scheduled = false;
                int index = firstDue();
                if (index >= 0) {
                    Errand errand = waiting.remove(index);
                    if (waiting.stream().noneMatch(other -> other.entity() == errand.entity())) {
                        awaited.remove(errand.entity());
                    }
                    run(errand, requireNonNull(runnerOf(errand)));
                }
            });
        }
    }

    private void keep(Errand errand) {
        waiting.add(errand);
        awaited.add(errand.entity());
    }

    /** Keeps the errands that pile up for an entity that was lost from being looked at after every event. */
    private boolean mayBeDue() {
        SimHost last = world.lastHost();
        if (last != null && !(roster.find(last.name()) instanceof WorkerHandle)) {
            return false;
        }
        for (Whereabouts entity : awaited) {
            if (entity.writer() != null) {
                return true;
            }
        }
        return false;
    }

    private int firstDue() {
        Whereabouts without = null;
        for (int i = 0; i < waiting.size(); i++) {
            Errand errand = waiting.get(i);
            if (errand.entity() != without) {
                if (errand.entity().writer() == null) {
                    without = errand.entity();
                } else if (runnerOf(errand) != null) {
                    return i;
                }
            }
        }
        return -1;
    }

    private static @Nullable WorkerHandle runnerOf(Errand errand) {
        WorkerHandle writer = errand.entity().writer();
        return writer != null && writer.isAwake() && errand.isDue().test(writer) ? writer : null;
    }

    private void run(Errand errand, WorkerHandle writer) {
        // A host that has just resumed first works off its backlog, which can cost it the authority.
        writer.run(() -> {
            if (errand.entity().writer() == writer) {
                errand.code()
                        .accept(
                                writer,
                                requireNonNull(writer.copy(errand.entity().id()))
                                        .entity());
            } else {
                keep(errand);
            }
        });
    }
}

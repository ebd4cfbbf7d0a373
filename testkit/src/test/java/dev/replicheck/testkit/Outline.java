package dev.replicheck.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.replicheck.simnet.Host;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A cluster in outline, with the timing of a real one and races planted in it. It has no network, so that thousands of
 * seeds cost little.
 */
final class Outline {
    /** Each needs two or three things to coincide. */
    enum Race {
        RESET_AT_CLAIM_OF_UNSENT_WRITE,
        MOVE_DURING_SAVE_AND_STRAIGHT_BACK,
        WRITE_WHILE_FROZEN_THEN_RESET,
        JOIN_AT_FREEZE_OF_UNSENT_WRITE_THEN_RESET
    }

    private static final class Entity {
        final String name;
        Host worker;
        String phase = "";
        boolean unsent;
        boolean saving;
        long wonAt;
        final Set<String> marks = new HashSet<>();

        Entity(String name, Host worker) {
            this.name = name;
            this.worker = worker;
        }
    }

    private final Simulation sim;
    private final Consumer<Race> linedUp;
    private final List<Entity> entities = new ArrayList<>();

    private Outline(Simulation sim, Consumer<Race> linedUp) {
        this.sim = sim;
        this.linedUp = linedUp;
        for (int i = 1; i <= 3; i++) {
            Host worker = sim.host("worker-" + i);
            entities.add(new Entity("chest-" + i, worker));
            worker.every(Duration.ofNanos(16_666_667), () -> {
                entities.stream().filter(it -> it.worker == worker).forEach(it -> it.unsent = false);
                sim.moment("tick", worker.name());
            });
        }
    }

    static void explore(Simulation sim, Consumer<Race> linedUp) {
        Outline outline = new Outline(sim, linedUp);
        sim.explore()
                .action("write", step -> outline.write(step.pick(outline.entities, it -> it.name)))
                .action("chat", () -> sim.moment("rpc", "lobby"))
                .faults(Fault.of("move", outline::move), Fault.of("reset", step -> outline.reset(step.host())))
                .faults(Fault.of("join", step -> outline.join()), Fault.of("drift", Step::host))
                .runFor(ofSeconds(10));
    }

    private void write(Entity entity) {
        mark(entity, "written while frozen", entity.phase.equals("freeze"));
        entity.worker.schedule(ofMillis(50), () -> {
            entity.unsent = true;
            sim.moment("write", entity.name);
        });
        if (entity.marks.add("dirty")) {
            entity.worker.schedule(ofMillis(500), () -> {
                entity.saving = true;
                sim.moment("save", entity.name);
                entity.worker.schedule(ofMillis(5), () -> {
                    entity.saving = false;
                    entity.marks.remove("dirty");
                });
            });
        }
    }

    private void move(Step step) {
        Entity entity =
                step.pick(entities.stream().filter(it -> it.phase.isEmpty()).toList(), it -> it.name);
        Host target = step.host(it -> it != entity.worker);
        hit(
                Race.MOVE_DURING_SAVE_AND_STRAIGHT_BACK,
                entity.marks.contains("mid-save") && sim.now().toMillis() - entity.wonAt < 17);
        entity.marks.retainAll(List.of("dirty"));
        mark(entity, "mid-save", entity.saving);
        mark(entity, "unsent", entity.unsent);
        entity.worker.run(() -> enter(entity, "freeze"));
        entity.worker = target;
        target.schedule(ofMillis(1), () -> enter(entity, "received"));
        target.schedule(ofMillis(2), () -> enter(entity, "claim"));
        target.schedule(ofMillis(4), () -> {
            entity.wonAt = sim.now().toMillis();
            enter(entity, "won");
            entity.phase = "";
        });
    }

    private void join() {
        entities.forEach(entity -> mark(entity, "joined", entity.phase.equals("freeze")));
        sim.moment("spawn", "client");
    }

    private void reset(Host worker) {
        for (Entity entity : entities) {
            if (entity.worker == worker && entity.phase.equals("claim")) {
                hit(Race.RESET_AT_CLAIM_OF_UNSENT_WRITE, entity.marks.contains("unsent"));
                hit(Race.WRITE_WHILE_FROZEN_THEN_RESET, entity.marks.contains("written while frozen"));
                hit(
                        Race.JOIN_AT_FREEZE_OF_UNSENT_WRITE_THEN_RESET,
                        entity.marks.containsAll(List.of("unsent", "joined")));
            }
        }
        worker.schedule(ofMillis(100), () -> sim.moment("reconnect", worker.name()));
    }

    private void enter(Entity entity, String phase) {
        entity.phase = phase;
        sim.moment("handover." + phase, entity.name);
    }

    private static void mark(Entity entity, String mark, boolean applies) {
        if (applies) {
            entity.marks.add(mark);
        }
    }

    private void hit(Race race, boolean applies) {
        if (applies) {
            linedUp.accept(race);
        }
    }
}

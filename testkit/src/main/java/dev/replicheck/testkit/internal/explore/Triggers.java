package dev.replicheck.testkit.internal.explore;

import dev.replicheck.testkit.internal.plan.Trigger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs tasks when their triggers come. */
final class Triggers {
    private static final class Waiting {
        final long after;
        final Trigger.Moment moment;
        final Consumer<@Nullable Occurrence> task;
        int seen;

        Waiting(long after, Trigger.Moment moment, Consumer<@Nullable Occurrence> task) {
            this.after = after;
            this.moment = moment;
            this.task = task;
        }
    }

    private final Exploration exploration;
    private final Map<List<String>, List<Waiting>> waiting = new HashMap<>();

    Triggers(Exploration exploration) {
        this.exploration = exploration;
    }

    /** The task is given the moment that it followed, if any. */
    void when(Trigger trigger, Consumer<@Nullable Occurrence> task) {
        Trigger.Moment moment = trigger.moment();
        if (moment == null) {
            exploration.at(trigger.after(), () -> task.accept(null));
        } else {
            waiting.computeIfAbsent(List.of(moment.kind(), moment.subject()), it -> new ArrayList<>())
                    .add(new Waiting(trigger.after(), moment, task));
        }
    }

    void reached(Occurrence occurrence) {
        for (Waiting it : waiting.getOrDefault(List.of(occurrence.kind(), occurrence.subject()), List.of())) {
            if (occurrence.time() >= it.after && ++it.seen == it.moment.occurrence()) {
                exploration.at(occurrence.time() + it.moment.offset(), () -> it.task.accept(occurrence));
            }
        }
    }
}

package dev.replicheck.testkit.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import dev.replicheck.testkit.internal.plan.PlannedStep;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.plan.Trigger;
import dev.replicheck.testkit.internal.run.Coverage;
import dev.replicheck.testkit.internal.run.Run;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A stretch of a run in which steps fire. It keeps the moments seen, runs the steps and records them. */
final class Exploration {
    /** Decides which steps fire, and when. */
    interface Director {
        default void begin() {}

        default void reached(Occurrence occurrence) {}
    }

    private static final class Firings {
        final String moment;
        int fired;

        Firings(String name) {
            moment = "after " + name;
        }
    }

    private final Run run;
    private final World world;
    private final int index;
    private final long start;
    private final Map<String, StepSource> sources = new LinkedHashMap<>();
    private final Map<String, Firings> firings = new HashMap<>();
    private final SeenMoments moments = new SeenMoments();
    private final List<FiredStep> fired;
    private boolean over;

    Exploration(Run run, int index, List<StepSource> declared, List<FiredStep> fired) {
        this.run = run;
        this.index = index;
        this.fired = fired;
        world = run.world();
        start = world.now();
        for (StepSource source : declared) {
            String name = source.name();
            for (int twin = 2; sources.containsKey(name); twin++) {
                name = source.name() + " " + twin;
            }
            sources.put(name, source.named(name));
            firings.put(name, new Firings(name));
        }
    }

    Run run() {
        return run;
    }

    int index() {
        return index;
    }

    Map<String, StepSource> sources() {
        return sources;
    }

    long elapsed() {
        return world.now() - start;
    }

    int timesFired(StepSource source) {
        return firingsOf(source).fired;
    }

    private Firings firingsOf(StepSource source) {
        return requireNonNull(firings.get(source.name()));
    }

    void begin(Director director) {
        if (index == 0) {
            run.coverage().forgetCalls();
        }
        world.moments().listen((kind, subject) -> director.reached(moments.add(kind, subject, elapsed())));
        director.begin();
    }

    /** Runs a task at a time from the start, unless the exploration has ended by then. */
    void at(long time, Runnable task) {
        world.at(Scheduler.plus(start, time), "a step", () -> {
            if (!over) {
                task.run();
            }
        });
    }

    /** Runs a step that no budget limits and, unless it was dropped, announces it. */
    void fireAndAnnounce(
            StepSource source, @Nullable StepDraws draws, @Nullable PlannedStep planned, @Nullable Occurrence aim) {
        if (fire(source, draws, planned, aim, DowntimeBudget.UNLIMITED) != null) {
            announce(source);
        }
    }

    /**
     * Runs a step now and records it, even if it throws. Returns null if it was dropped.
     *
     * @param planned the step being replayed, if one is
     * @param aim the moment that it followed, if any
     * @param longestSpan a limit to the spans that it draws
     */
    @Nullable
    LiveStep fire(
            StepSource source,
            @Nullable StepDraws draws,
            @Nullable PlannedStep planned,
            @Nullable Occurrence aim,
            long longestSpan) {
        Firings past = firingsOf(source);
        if (past.fired >= source.limit()) {
            return null;
        }
        long time = elapsed();
        int position = fired.size();
        List<Trigger.Moment> anchors = planned != null ? moments.anchors(time) : List.of();
        LiveStep firing = new LiveStep(run, source, draws, planned);
        firing.limitSpans(longestSpan);
        boolean ran = true;
        run.coverage().acting(source.isFault() ? null : source.name());
        try {
            ran = firing.fire();
        } finally {
            run.coverage().acting(null);
            if (ran || firing.wasCutShort()) {
                firing.show();
                // At its own instant a timed step would come before the event that this one came after.
                Trigger timed = Trigger.at(aim != null && aim.time() == time ? time + Times.MICROSECOND : time);
                Trigger nearby = aim == null ? timed : aim.nearby(time - aim.time());
                Trigger counted = aim == null ? timed : aim.counted(time - aim.time());
                Trigger trigger = planned == null ? nearby : planned.trigger();
                PlannedStep step =
                        new PlannedStep(index, trigger, source.name(), firing.arguments(), firing.wasCutShort());
                FiredStep record = new FiredStep(
                        step, source.isFault(), start + time, firing.description(), timed, nearby, counted, anchors);
                fired.add(position, record);
                past.fired += ran ? 1 : 0;
            }
        }
        if (!ran) {
            return null;
        }
        world.trace().mix(source.name());
        if (aim != null) {
            run.coverage().add(Coverage.Kind.AIMED, aim.kind(), 1);
        }
        return firing;
    }

    /** Announces a step that ran as a moment of its own. */
    void announce(StepSource source) {
        world.moments().announce(firingsOf(source).moment, "");
    }

    void end() {
        if (over) {
            return;
        }
        over = true;
        world.moments().listen(null);
        Coverage coverage = run.coverage();
        for (StepSource source : sources.values()) {
            coverage.add(
                    source.isFault() ? Coverage.Kind.FAULT : Coverage.Kind.ACTION, source.name(), timesFired(source));
            // A misspelt name would otherwise turn a fault off in silence.
            for (String host : source.hosts()) {
                coverage.sometimes(
                        "there is a host " + host + " for \"" + source.name() + "\" to strike",
                        world.hosts().stream().anyMatch(it -> StepSource.matches(host, it.name())));
            }
            for (String kind : source.moments()) {
                coverage.sometimes(
                        "there is a moment " + kind + " to aim \"" + source.name() + "\" at", moments.has(kind));
            }
        }
        moments.addTo(coverage);
    }

    SeenMoments moments() {
        return moments;
    }
}

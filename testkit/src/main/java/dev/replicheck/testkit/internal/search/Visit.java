package dev.replicheck.testkit.internal.search;

import dev.replicheck.testkit.internal.explore.Route;
import dev.replicheck.testkit.internal.explore.RouteStep;
import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.run.Gauge.Place;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run's way to a value of a gauge.
 *
 * @param run all the steps of the run, shared with its other visits
 * @param previous where the run had come to the gauge's value before
 */
record Visit(
        long seed,
        List<RouteStep> run,
        Place place,
        @Nullable Place previous) {
    /** The steps that had begun by then. */
    List<RouteStep> steps() {
        return run.subList(0, Math.min(run.size(), place.steps()));
    }

    /** The run that returns there. */
    RunSpec again() {
        long until = place.time() + place.span() / 20;
        return RunSpec.following(
                seed, new Route(steps(), place.exploration(), place.time(), until, true, 0, List.of()));
    }
}

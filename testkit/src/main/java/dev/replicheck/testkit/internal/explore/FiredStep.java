package dev.replicheck.testkit.internal.explore;

import dev.replicheck.testkit.internal.plan.PlannedStep;
import dev.replicheck.testkit.internal.plan.Trigger;
import java.util.List;

/**
 * A step that ran, and the triggers that would have fired it at the same point. They differ in what they survive.
 *
 * @param time when it ran, from the start of the run
 * @param timed by the clock: survives the loss of its moment
 * @param nearby by the moment nearest to a time: survives the loss of earlier steps
 * @param counted by the moment's number in the exploration: survives a change of timing
 * @param anchors in a replay, the moments that came just before it, with the time since as offset
 */
public record FiredStep(
        PlannedStep step,
        boolean isFault,
        long time,
        String description,
        Trigger timed,
        Trigger nearby,
        Trigger counted,
        List<Trigger.Moment> anchors) {}

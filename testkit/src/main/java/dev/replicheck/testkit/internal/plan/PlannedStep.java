package dev.replicheck.testkit.internal.plan;

import java.util.ArrayList;
import java.util.List;

/**
 * One action or fault of a plan.
 *
 * @param exploration which of the test's explorations it belongs to, from 0
 */
public record PlannedStep(int exploration, Trigger trigger, String name, List<Argument> arguments) {
    public PlannedStep withTrigger(Trigger other) {
        return new PlannedStep(exploration, other, name, arguments);
    }

    public PlannedStep withArgument(int index, Argument argument) {
        List<Argument> changed = new ArrayList<>(arguments);
        changed.set(index, argument);
        return new PlannedStep(exploration, trigger, name, List.copyOf(changed));
    }
}

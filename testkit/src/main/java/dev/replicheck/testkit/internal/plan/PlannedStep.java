package dev.replicheck.testkit.internal.plan;

import java.util.ArrayList;
import java.util.List;

/**
 * One action or fault of a plan.
 *
 * @param exploration which of the test's explorations it belongs to, from 0
 * @param cutShort whether its arguments may be too few or too many: a failed assumption ended it, or it is {@link
 *     #loosened}. Files do not keep this.
 */
public record PlannedStep(int exploration, Trigger trigger, String name, List<Argument> arguments, boolean cutShort) {
    public PlannedStep(int exploration, Trigger trigger, String name, List<Argument> arguments) {
        this(exploration, trigger, name, arguments, false);
    }

    public PlannedStep withTrigger(Trigger other) {
        return new PlannedStep(exploration, other, name, arguments, cutShort);
    }

    /** For a step with a changed argument, on which it may depend how many more are drawn. */
    public PlannedStep loosened() {
        return new PlannedStep(exploration, trigger, name, arguments, true);
    }

    public PlannedStep withArgument(int index, Argument argument) {
        List<Argument> changed = new ArrayList<>(arguments);
        changed.set(index, argument);
        return new PlannedStep(exploration, trigger, name, List.copyOf(changed), cutShort);
    }
}

package dev.replicheck.testkit.internal.search;

import static dev.replicheck.testkit.internal.report.Words.count;
import static java.util.Objects.requireNonNull;

import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.PlannedStep;
import dev.replicheck.testkit.internal.plan.Trigger;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Goes through each fault at each moment, with each choice of targets. */
final class Sweep implements Proposer {
    static final int MOST_CASES = 100_000;

    private final Plan base;
    private final List<PlannedStep> cases;
    private int position;
    private List<Integer> choices = List.of();
    private long struck;

    Sweep(Plan base, List<PlannedStep> cases) {
        this.base = base;
        this.cases = cases;
    }

    /** Whether a case has more choices shows only when it has run, so the guesses are the first of each later case. */
    @Override
    public List<Attempt> propose(int most) {
        return IntStream.range(position, isTooLarge() ? 0 : Math.min(cases.size(), position + most))
                .mapToObj(index -> attempt(cases.get(index), index == position ? choices : List.of()))
                .toList();
    }

    private Attempt attempt(PlannedStep step, List<Integer> targets) {
        Trigger.Moment moment = requireNonNull(step.trigger().moment());
        return new Attempt(
                "sweep: " + step.name() + (targets.isEmpty() ? "" : " " + targets) + " at " + moment.kind() + " "
                        + moment.occurrence() + " of " + moment.subject(),
                new RunSpec(base.withSteps(List.of(step)), false, targets, RunSpec.Detail.HASH, null, null));
    }

    @Override
    public void heard(Outcome outcome) {
        struck += outcome.steps().stream().filter(it -> !it.step().cutShort()).count();
        List<Integer> more = outcome.nextSweepChoices();
        choices = more == null ? List.of() : more;
        position += more == null ? 1 : 0;
    }

    String summary() {
        long moments = cases.stream().map(PlannedStep::trigger).distinct().count();
        return "a sweep of " + count(struck, "case") + " at " + count(moments, "moment");
    }

    /** Why the sweep proved nothing, or null if it did. */
    @Nullable
    String gap() {
        if (isTooLarge()) {
            return "The sweep has " + count(cases.size(), "pair")
                    + " of fault and moment, and the limit is " + count(MOST_CASES, "pair")
                    + ". Narrow it with Fault.aimedAt, or shorten the test.";
        }
        return struck > 0
                ? null
                : "The sweep struck nothing: "
                        + (cases.isEmpty()
                                ? "no moment came after sweep() was called. Call it earlier, or mark moments with sim.moment()."
                                : "its faults had no target at any moment.");
    }

    private boolean isTooLarge() {
        return cases.size() > MOST_CASES;
    }
}

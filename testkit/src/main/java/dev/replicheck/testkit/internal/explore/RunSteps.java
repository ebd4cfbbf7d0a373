package dev.replicheck.testkit.internal.explore;

import dev.replicheck.testkit.Fault;
import dev.replicheck.testkit.internal.plan.PlanMismatch;
import dev.replicheck.testkit.internal.plan.PlannedStep;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.run.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** All the steps of one run, over its explorations. */
final class RunSteps {
    private final Run run;
    private final RunSpec spec;
    private final List<FiredStep> fired = new ArrayList<>();
    private final List<Outcome.Span> spans = new ArrayList<>();
    private final StepDraws.@Nullable InTurn sweepDraws;
    private final @Nullable GuidedSteps guided;
    private @Nullable Exploration current;
    private @Nullable SweepSurvey survey;
    private int explorations;

    RunSteps(Run run, RunSpec spec) {
        this.run = run;
        this.spec = spec;
        sweepDraws = spec.sweepChoices() == null ? null : new StepDraws.InTurn(spec.sweepChoices());
        guided = spec.generates() && run.settings().strategy() == Settings.Strategy.GUIDED
                ? new GuidedSteps(spec.route())
                : null;
        if (guided != null) {
            run.gauges().turnOn();
        }
    }

    List<FiredStep> fired() {
        return fired;
    }

    List<Outcome.Span> spans() {
        return spans;
    }

    @Nullable
    List<PlannedStep> sweepCases() {
        return survey == null ? null : survey.cases();
    }

    @Nullable
    List<Integer> nextSweepChoices() {
        return sweepDraws == null ? null : sweepDraws.next();
    }

    @Nullable
    Trail trail() {
        return guided == null ? null : guided.trail(run.gauges());
    }

    void explore(List<StepSource> sources, long nanos) {
        Exploration exploration = open(sources);
        long start = run.world().now();
        exploration.begin(director(exploration, nanos));
        try {
            long end = spec.plan().ends().getOrDefault(exploration.index(), nanos);
            run.clock().advanceBy(guided == null ? Math.min(nanos, end) : guided.length(exploration, nanos));
        } finally {
            spans.add(new Outcome.Span(
                    start,
                    nanos,
                    spec.generates() ? List.of() : exploration.moments().firstOfEach()));
            stop();
        }
    }

    void sweep(List<StepSource> faults) {
        if (faults.isEmpty()) {
            throw new IllegalArgumentException("sweep() needs at least one fault.");
        }
        if (explorations > 0) {
            throw mixed();
        }
        run.requireSimulatedNetwork("a sweep");
        Exploration exploration = open(faults);
        if (!spec.generates()) {
            exploration.begin(new Replayer(exploration, spec.plan(), sweepDraws));
        } else if (run.settings().strategy() != Settings.Strategy.CALM) {
            survey = new SweepSurvey(exploration);
            exploration.begin(survey);
        }
    }

    /** A scripted fault is part of the code, not of the plan, so it is drawn anew on every replay. */
    void inject(Fault fault) {
        List<StepSource> kinds = FaultKinds.sources(fault);
        RandomGenerator random = run.random("inject " + fault);
        boolean declined = false;
        while (!kinds.isEmpty()) {
            StepSource kind = kinds.remove(random.nextInt(kinds.size()));
            LiveStep firing = new LiveStep(run, kind, new StepDraws.AtRandom(random, List.of()), null);
            if (firing.fire()) {
                return;
            }
            declined |= firing.failedAnAssumption();
        }
        run.requireSimulatedNetwork(fault.toString());
        if (declined) {
            return;
        }
        throw new IllegalStateException("\"" + fault + "\" has nothing to strike at "
                + Times.instant(run.world().now()) + ": no target fits, or an earlier outage is in the way.");
    }

    /** Ends the exploration that is under way, if one is. */
    void stop() {
        if (current != null) {
            current.end();
            current = null;
        }
    }

    /** Refuses a plan with steps for an exploration that the test never began. */
    void checkAllWereOffered() {
        for (PlannedStep step : spec.plan().steps()) {
            if (step.exploration() >= explorations) {
                throw new PlanMismatch("its step \"" + step.name() + "\" belongs to exploration "
                        + (step.exploration() + 1) + ", but the test ran " + explorations);
            }
        }
    }

    private Exploration.Director director(Exploration exploration, long nanos) {
        Settings.Strategy strategy = run.settings().strategy();
        if (!spec.generates()) {
            return new Replayer(exploration, spec.plan(), null);
        } else if (guided != null) {
            return guided.direct(exploration, nanos);
        } else if (strategy == Settings.Strategy.CALM) {
            return new CalmSteps(exploration);
        }
        SwarmConfiguration swarm = SwarmConfiguration.ofSeed(exploration, strategy == Settings.Strategy.AIMED);
        return new SeededSteps(exploration, swarm, new BudgetedSteps(exploration, nanos, swarm, false));
    }

    private Exploration open(List<StepSource> sources) {
        if (current != null) {
            throw mixed();
        }
        current = new Exploration(run, explorations++, sources, fired);
        return current;
    }

    private static IllegalStateException mixed() {
        return new IllegalStateException(
                "A test can sweep once, or explore any number of times in turn, but not both.");
    }
}

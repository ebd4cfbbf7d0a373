package dev.replicheck.testkit.internal.explore;

import org.jspecify.annotations.Nullable;

/** Fires steps within a seed's {@link DowntimeBudget}. */
final class BudgetedSteps implements SeededSteps.Firing {
    private final Exploration exploration;
    private final SlowReplacements replacements;
    private final DowntimeBudget budget;

    BudgetedSteps(Exploration exploration, long span, SwarmConfiguration swarm, boolean harshest) {
        this.exploration = exploration;
        replacements = SlowReplacements.of(exploration.run());
        budget = new DowntimeBudget(
                swarm.enabled(), span, replacements, exploration.run().coverage(), swarm.random("downtime"), harshest);
    }

    @Override
    public @Nullable LiveStep fire(StepSource source, StepDraws draws, @Nullable Occurrence aim) {
        long now = exploration.elapsed();
        long longest = budget.longestStrike(source, now, exploration.timesFired(source) == 0);
        long replacedAt = replacements.doneAt();
        LiveStep firing = longest < 0 ? null : exploration.fire(source, draws, null, aim, longest);
        if (firing != null) {
            long replacing = replacements.doneAt() > replacedAt
                    ? replacements.doneAt() - exploration.run().world().now()
                    : 0;
            budget.charge(source, now, firing.length(), replacing);
        }
        return firing;
    }

    @Override
    public boolean isDue(StepSource source, long now) {
        return budget.holdsWildcard(source, now);
    }
}

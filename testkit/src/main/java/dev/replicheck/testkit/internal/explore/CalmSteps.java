package dev.replicheck.testkit.internal.explore;

import dev.replicheck.testkit.internal.plan.Times;
import java.util.List;
import java.util.random.RandomGenerator;

/** The calm plan's workload: no faults, and one action at a time with room between them. */
final class CalmSteps implements Exploration.Director {
    private static final long SHORTEST_GAP = 250 * Times.MILLISECOND;

    private final Exploration exploration;
    private final List<StepSource> actions;
    private final double perNanosecond;
    private final RandomGenerator random;

    CalmSteps(Exploration exploration) {
        this.exploration = exploration;
        actions = exploration.sources().values().stream()
                .filter(source -> !source.isFault())
                .toList();
        perNanosecond =
                actions.stream().mapToDouble(action -> 1.0 / action.gap()).sum();
        random = exploration.run().random("happy path");
    }

    @Override
    public void begin() {
        if (!actions.isEmpty()) {
            scheduleNext();
        }
    }

    private void scheduleNext() {
        exploration.at(exploration.elapsed() + Math.max(SHORTEST_GAP, (long) (1 / perNanosecond)), () -> {
            scheduleNext();
            double point = random.nextDouble() * perNanosecond;
            for (StepSource action : actions) {
                point -= 1.0 / action.gap();
                if (point <= 0) {
                    exploration.fireAndAnnounce(action, new StepDraws.AtRandom(random, List.of()), null, null);
                    return;
                }
            }
        });
    }
}

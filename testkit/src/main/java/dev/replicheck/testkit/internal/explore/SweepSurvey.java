package dev.replicheck.testkit.internal.explore;

import dev.replicheck.testkit.internal.plan.PlannedStep;
import java.util.ArrayList;
import java.util.List;

/** The first run of a sweep: it fires nothing, and lists each fault at each moment. */
final class SweepSurvey implements Exploration.Director {
    private final Exploration exploration;
    private final List<PlannedStep> cases = new ArrayList<>();

    SweepSurvey(Exploration exploration) {
        this.exploration = exploration;
    }

    List<PlannedStep> cases() {
        return cases;
    }

    @Override
    public void reached(Occurrence occurrence) {
        for (StepSource fault : exploration.sources().values()) {
            if (fault.moments().isEmpty()
                    ? !occurrence.kind().equals("tick")
                    : fault.moments().contains(occurrence.kind())) {
                cases.add(new PlannedStep(exploration.index(), occurrence.counted(0), fault.name(), List.of()));
            }
        }
    }
}

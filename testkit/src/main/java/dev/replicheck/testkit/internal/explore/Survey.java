package dev.replicheck.testkit.internal.explore;

import dev.replicheck.testkit.internal.plan.PlannedStep;
import java.util.ArrayList;
import java.util.List;

/** The first run of a sweep: it fires nothing, and lists each fault at each moment. */
final class Survey implements Exploration.Director {
    private final Exploration exploration;
    private final List<PlannedStep> cases = new ArrayList<>();

    Survey(Exploration exploration) {
        this.exploration = exploration;
    }

    List<PlannedStep> cases() {
        return cases;
    }

    @Override
    public void begin() {}

    @Override
    public void reached(Sighting sighting) {
        for (Source fault : exploration.sources().values()) {
            if (fault.moments().isEmpty()
                    ? !sighting.kind().equals("tick")
                    : fault.moments().contains(sighting.kind())) {
                cases.add(new PlannedStep(exploration.index(), sighting.counted(0), fault.name(), List.of()));
            }
        }
    }
}

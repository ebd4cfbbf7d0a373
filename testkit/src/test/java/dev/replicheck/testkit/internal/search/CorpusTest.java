package dev.replicheck.testkit.internal.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.internal.explore.RouteStep;
import dev.replicheck.testkit.internal.plan.Trigger;
import dev.replicheck.testkit.internal.run.Gauge;
import dev.replicheck.testkit.internal.run.Gauges;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class CorpusTest {
    @Test
    void itKeepsABoundedNumberOfStepsThoughEveryRunIsNew() {
        RouteStep step = new RouteStep(0, 0, Trigger.at(0), "walk", false, List.of());
        Corpus corpus = new Corpus();

        for (int run = 0; run < 1_000; run++) {
            Gauges gauges = new Gauges();
            gauges.turnOn();
            gauges.locateWith(subject -> new Gauge.Place(0, 0, 1, 1_000, subject, ""));
            gauges.saw(Gauge.Family.STATE.about("name"), "name", false, run, "");
            corpus.add(gauges.all(), new Cells.Arrival(run, Collections.nCopies(1_000, step), 0, null));
        }

        assertThat(corpus.best(1_000)).hasSizeBetween(100, 201);
    }
}

package dev.replicheck.testkit.internal.probe;

import static dev.replicheck.testkit.internal.invariant.Runs.assertPasses;
import static dev.replicheck.testkit.internal.invariant.Runs.breachOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.internal.probe.*;
import dev.replicheck.runtime.internal.wire.*;
import dev.replicheck.runtime.internal.wire.StateMessage.*;
import dev.replicheck.testkit.Simulation;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("I10")
class DurableRecordsTest {
    private static final EntityVersion OLDER = new EntityVersion(1, 1, 1);
    private static final EntityVersion NEWER = new EntityVersion(1, 1, 2);

    @Test
    void acknowledgementsMayOvertakeEachOther() {
        assertPasses(sim -> {
            Probe worker = new FakeCluster(sim).worker;
            worker.saving(FakeCopy.ID, OLDER, false);
            save(worker, NEWER, false);
            worker.saved(FakeCopy.ID, OLDER, false);
        });
    }

    @Test
    void aRecordMayNotGoBack() {
        String message = breachOf("I10", sim -> {
            Probe worker = new FakeCluster(sim).worker;
            save(worker, NEWER, false);
            save(worker, OLDER, false);
        });

        assertThat(message).endsWith("the record of chest went back: worker-1 saved v1.1 when the store held v1.2");
    }

    @Test
    void aRestoreYieldsTheLastAcknowledgedSave() {
        assertPasses(sim -> restore(saved(sim, false), NEWER));

        assertThat(breachOf("I10", sim -> restore(saved(sim, false), OLDER)))
                .endsWith("was restored on worker-2 from v1.1, though its save at v1.2 was acknowledged");
        assertThat(breachOf("I10", sim -> restore(saved(sim, false), null))).contains("from nothing");
    }

    @Test
    void aDeletedRecordStaysDeleted() {
        assertThat(breachOf("I10", sim -> restore(saved(sim, true), OLDER))).contains("though its deletion at v1.2");
    }

    @Test
    void aSaveMayNotLandBehindARestoreThatMissedIt() {
        String message = breachOf("I10", sim -> {
            FakeCluster cluster = new FakeCluster(sim);
            cluster.worker.saving(FakeCopy.ID, NEWER, false);
            restore(cluster, OLDER);
            cluster.worker.saved(FakeCopy.ID, NEWER, false);
        });

        assertThat(message).endsWith("took v1.2 from worker-1, though line 2 began without it");
    }

    private static FakeCluster saved(Simulation sim, boolean deletion) {
        FakeCluster cluster = new FakeCluster(sim);
        save(cluster.worker, NEWER, deletion);
        return cluster;
    }

    private static void save(Probe worker, EntityVersion version, boolean deletion) {
        worker.saving(FakeCopy.ID, version, deletion);
        worker.saved(FakeCopy.ID, version, deletion);
    }

    private static void restore(FakeCluster cluster, EntityVersion from) {
        cluster.chest.probe.lost(CopyProbe.Loss.REVOCATION);
        cluster.chest.probe.removed();
        Probe heir = cluster.watch.server("worker-2");
        heir.restoring(FakeCopy.ID, from);
        new FakeCopy(heir, new EntityVersion(2, 2, 0)).probe.gained(2, 2);
    }
}

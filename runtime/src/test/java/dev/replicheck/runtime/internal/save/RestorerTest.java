package dev.replicheck.runtime.internal.save;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.authority.AuthorityFixture;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Restore;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Unregister;
import dev.replicheck.runtime.store.RecordVersion;
import dev.replicheck.runtime.store.StoredRecord;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("P3")
class RestorerTest extends AuthorityFixture {
    private final List<Replica> restored = new ArrayList<>();
    private final Restorer restorer =
            new Restorer(loop, lease, registrar, node, (replica, grant, undeclared) -> restored.add(replica));
    private final Restore grant = new Restore(new EntityId(7 * EntityId.FIRST_DYNAMIC), 2, 5);

    @Test
    void aRepeatedGrantIsReadAndRestoredOnce() {
        restorer.onGranted(grant);

        read(5, recordOfAChestWith(9));

        assertThat(world.restores).hasSize(1);
        assertThat(restored)
                .extracting(it -> it.entity().get(Chest.class).gold.get())
                .containsExactly(9);
    }

    @Test
    void aRecordThatALaterGrantHasClaimedIsLeftAlone() {
        read(6, recordOfAChestWith(9));

        assertThat(restored).isEmpty();
        assertThat(restorer.pendingWork()).isNull();
    }

    @Test
    void aDeletedRecordTakesItsRowWithIt() {
        read(5, null);

        assertThat(toCoordinator).containsExactly(new Unregister(grant.id(), 5));
    }

    @Test
    void aDamagedRecordStaysGrantedAndHoldsUpNoDrain() {
        read(5, new byte[] {9});

        assertThat(world.failures.remove(0)).hasMessageContaining("format version 9");
        assertThat(toCoordinator).isEmpty();
        assertThat(restorer.isRestoring(grant.id())).isTrue();
        assertThat(restorer.isIdle()).isTrue();
    }

    private byte[] recordOfAChestWith(int gold) {
        Chest chest = spawn();
        chest.gold.set(gold);
        chest.whenSaved();
        tick();
        return acknowledgeSave().data();
    }

    private void read(int storedEpoch, byte[] data) {
        restorer.onGranted(grant);
        restorer.startDue();
        world.restores.get(0).answer().complete(new StoredRecord(new RecordVersion(2, storedEpoch, 0), data));
        tick();
    }
}

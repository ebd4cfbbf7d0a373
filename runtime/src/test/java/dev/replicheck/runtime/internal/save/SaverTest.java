package dev.replicheck.runtime.internal.save;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.PendingSave;
import dev.replicheck.runtime.internal.authority.AuthorityFixture;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Recorded;
import dev.replicheck.runtime.store.RecordVersion;
import dev.replicheck.runtime.store.StoredRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SaverTest extends AuthorityFixture {
    @Test
    @Tag("P2")
    void aSpawnIsSavedOnlyOnceTheDirectoryKnowsIt() {
        Chest chest = spawnUnregistered();
        world.pass(ofSeconds(2));
        assertThat(world.saves).isEmpty();

        primaries.onRecorded(new Recorded(chest.entity().id(), 1, false));
        tick();

        assertThat(world.saves).hasSize(1);
    }

    @Test
    @Tag("P2")
    void writesShareTheCheckpointOfTheFirst() {
        Chest chest = spawn();
        chest.gold.set(1);
        world.pass(ofMillis(900));
        chest.gold.set(2);
        tick();
        assertThat(world.saves).isEmpty();

        world.pass(ofMillis(150));

        assertThat(acknowledgeSave().version()).isEqualTo(new RecordVersion(1, 1, 3));
        assertThat(saver.pendingWork()).isNull();
    }

    @Test
    @Tag("P6")
    void aLaterSaveKeepsThePromisesOfOneThatIsNeverAnswered() {
        Chest chest = spawn();
        chest.gold.set(1);
        PendingSave first = chest.whenSaved();
        tick();
        world.saves.clear();
        chest.gold.set(2);
        chest.whenSaved();
        tick();
        assertThat(first.isSaved()).isFalse();

        acknowledgeSave();

        assertThat(first.isSaved()).isTrue();
    }

    @Test
    @Tag("P6")
    void aNewerLineThatBeganFromAnEarlierSaveKeepsNoPromise() {
        Chest chest = spawn();
        chest.gold.set(1);
        chest.whenSaved();
        tick();
        byte[] earlier = acknowledgeSave().data();
        chest.gold.set(2);
        PendingSave promise = chest.whenSaved();
        tick();

        world.saves.get(0).answer().complete(new RecordVersion(2, 2, 0));
        tick();
        world.restores.get(0).answer().complete(new StoredRecord(new RecordVersion(2, 2, 0), earlier));
        tick();

        assertThat(promise.isSaved()).isFalse();
        assertThat(saver.pendingWork()).isNull();
    }
}

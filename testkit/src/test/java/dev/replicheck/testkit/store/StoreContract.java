package dev.replicheck.testkit.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.store.RecordVersion;
import dev.replicheck.runtime.store.Store;
import dev.replicheck.runtime.store.StoredDirectory;
import dev.replicheck.runtime.store.StoredRecord;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What the runtime relies on in every {@link Store}. */
abstract class StoreContract {
    private static final EntityId CHEST = new EntityId(EntityId.FIRST_DYNAMIC);
    private static final byte[] OLD = {1};
    private static final byte[] NEW = {2};

    abstract Store store();

    abstract <T> T await(CompletionStage<T> operation);

    /** Has an operation take effect, and its caller never hear so. */
    abstract void loseTheAnswerOf(Function<Store, CompletionStage<?>> operation) throws Exception;

    /** Ends the database with no warning, and starts it again. */
    abstract void restartTheDatabase() throws Exception;

    @Test
    void aSaveIsReadBackWithItsVersion() {
        assertThat(save(version(2, 5), NEW)).isEqualTo(version(2, 5));
        assertStored(version(2, 5), NEW);
    }

    @Test
    void aRestoreAtTheLowestVersionOnlyReads() {
        assertThat(await(store().restore(CHEST, 0, 0)).data()).isNull();
        save(version(1, 1), NEW);

        StoredRecord read = await(store().restore(CHEST, 0, 0));

        assertThat(read.version()).isEqualTo(version(1, 1));
        assertThat(read.data()).isEqualTo(NEW);
    }

    @Test
    void aLaterSequenceOrEpochReplacesTheRecord() {
        save(version(1, 9), OLD);
        assertThat(save(version(1, 10), NEW)).isEqualTo(version(1, 10));
        assertThat(save(version(2, 1), OLD)).isEqualTo(version(2, 1));
        assertStored(version(2, 1), OLD);
    }

    @Test
    void anEarlierSequenceOrEpochIsRefusedWithTheStoredVersion() {
        save(version(2, 5), NEW);
        assertThat(save(version(2, 4), OLD)).isEqualTo(version(2, 5));
        assertThat(save(version(1, 99), OLD)).isEqualTo(version(2, 5));
        assertThat(save(version(1, 99), null)).isEqualTo(version(2, 5));
        assertStored(version(2, 5), NEW);
    }

    @Test
    void repeatingASaveSucceeds() {
        save(version(1, 1), NEW);
        assertThat(save(version(1, 1), NEW)).isEqualTo(version(1, 1));
        assertStored(version(1, 1), NEW);
    }

    @Test
    void aDeletedRecordStillRefusesOlderSaves() {
        save(version(1, 1), OLD);
        save(version(1, 3), null);
        assertThat(save(version(1, 2), NEW)).isEqualTo(version(1, 3));
        assertStored(version(1, 3), null);
    }

    @Test
    void aRestoreReadsTheRecordAndFencesTheOldEpoch() {
        save(version(1, 7), OLD);
        StoredRecord restored = await(store().restore(CHEST, 2, 2));

        assertThat(restored.version()).isEqualTo(new RecordVersion(2, 2, 0));
        assertThat(restored.data()).isEqualTo(OLD);
        assertThat(save(version(1, 8), NEW)).isEqualTo(new RecordVersion(2, 2, 0));
        assertStored(new RecordVersion(2, 2, 0), OLD);
    }

    @Test
    void aRestoreFencesAlsoWhereThereIsNoRecord() {
        assertThat(await(store().restore(CHEST, 2, 2))).isEqualTo(new StoredRecord(new RecordVersion(2, 2, 0), null));
        assertThat(save(version(1, 1), OLD)).isEqualTo(new RecordVersion(2, 2, 0));
    }

    @Test
    void aRepeatedRestoreDoesNotTakeTheRecordBack() {
        await(store().restore(CHEST, 2, 2));
        save(new RecordVersion(2, 2, 4), NEW);

        assertThat(await(store().restore(CHEST, 2, 2)).version()).isEqualTo(new RecordVersion(2, 2, 4));
    }

    @Test
    void recordsOfAnySizeStayApartUnderAnyId() {
        byte[] large = new byte[1 << 20];
        new Random(1).nextBytes(large);
        Map<Long, byte[]> records = Map.of(Long.MIN_VALUE, new byte[0], -1L, OLD, Long.MAX_VALUE, large);

        records.forEach((id, data) -> await(store().save(new EntityId(id), version(1, Long.MAX_VALUE), data)));

        records.forEach((id, data) -> assertThat(
                        await(store().restore(new EntityId(id), 1, 1)).data())
                .isEqualTo(data));
    }

    @Test
    void ofSavesThatOverlapTheLatestStays() {
        List<CompletionStage<RecordVersion>> saves = LongStream.of(3, 9, 1, 7, 5)
                .mapToObj(sequence -> store().save(CHEST, version(1, sequence), new byte[] {(byte) sequence}))
                .toList();
        saves.forEach(this::await);

        assertStored(version(1, 9), new byte[] {9});
    }

    @Test
    void eachOpeningHasAHigherTermAndEveryCommittedRow() {
        StoredDirectory first = await(store().openDirectory());
        assertThat(first.rows()).isEmpty();

        assertThat(commit(first.term(), 1, Map.of("a", OLD, "b", OLD, "c", OLD)))
                .isTrue();
        assertThat(commit(first.term(), 2, Map.of("a", NEW))).isTrue();
        assertThat(commit(first.term(), 3, Collections.singletonMap("b", null))).isTrue();

        StoredDirectory second = await(store().openDirectory());
        assertThat(second.term()).isGreaterThan(first.term());
        assertThat(second.rows()).containsOnly(entry("a", NEW), entry("c", OLD));
        assertThat(first.rows()).isEmpty();
    }

    @Test
    void aRepeatedOrOvertakenBatchSucceedsAndChangesNothing() {
        long term = await(store().openDirectory()).term();
        commit(term, 1, Map.of("a", OLD));
        commit(term, 2, Map.of("a", NEW));

        assertThat(commit(term, 1, Map.of("a", OLD))).isTrue();
        assertThat(commit(term, 2, Map.of("b", OLD))).isTrue();
        assertThat(await(store().openDirectory()).rows()).containsOnly(entry("a", NEW));
    }

    @Test
    void aNewTermRefusesTheOldOneAndCountsItsBatchesAfresh() {
        long old = await(store().openDirectory()).term();
        commit(old, 1, Map.of("a", OLD));
        long current = await(store().openDirectory()).term();

        assertThat(commit(old, 2, Map.of("b", OLD))).isFalse();
        assertThat(commit(current, 1, Map.of("a", NEW))).isTrue();
        assertThat(commit(old, 1, Map.of("a", OLD))).isFalse();
        assertThat(await(store().openDirectory()).rows()).containsOnly(entry("a", NEW));
    }

    @Test
    void keysAreTextWhateverTheyHold() {
        Map<String, byte[]> rows =
                Map.of("'); DROP TABLE directory; --", OLD, "Zoë 😀", NEW, "1", new byte[0], "01", OLD, "nul\0", NEW);
        commit(await(store().openDirectory()).term(), 1, rows);

        assertThat(await(store().openDirectory()).rows()).containsExactlyInAnyOrderEntriesOf(rows);
    }

    @Test
    void aSaveOrARestoreWhoseAnswerIsLostCanBeRepeated() throws Exception {
        loseTheAnswerOf(store -> store.save(CHEST, version(1, 5), NEW));
        assertStored(version(1, 5), NEW);
        assertThat(save(version(1, 5), NEW)).isEqualTo(version(1, 5));

        loseTheAnswerOf(store -> store.restore(CHEST, 2, 2));
        assertThat(save(version(1, 6), OLD)).isEqualTo(new RecordVersion(2, 2, 0));
        assertThat(await(store().restore(CHEST, 2, 2)).data()).isEqualTo(NEW);
    }

    @Test
    void aCommitWhoseAnswerIsLostIsNotMadeTwiceAndSuchAnOpeningStillFences() throws Exception {
        long term = await(store().openDirectory()).term();

        loseTheAnswerOf(store -> store.commitDirectory(term, 1, Map.of("a", NEW)));
        assertThat(commit(term, 1, Map.of("a", OLD))).isTrue();

        loseTheAnswerOf(Store::openDirectory);
        assertThat(commit(term, 2, Map.of("b", OLD))).isFalse();
        assertThat(await(store().openDirectory()).rows()).containsOnly(entry("a", NEW));
    }

    @Test
    void allThatWasAnsweredOutlivesARestartOfTheDatabase() throws Exception {
        long term = await(store().openDirectory()).term();
        commit(term, 1, Map.of("a", NEW));
        save(version(2, 5), NEW);

        restartTheDatabase();

        assertThat(untilItWorks(() -> save(version(2, 4), OLD))).isEqualTo(version(2, 5));
        assertThat(untilItWorks(() -> commit(term, 1, Map.of("a", OLD)))).isTrue();
        assertThat(untilItWorks(() -> await(store().restore(CHEST, 0, 0))).data())
                .isEqualTo(NEW);
        StoredDirectory directory = untilItWorks(() -> await(store().openDirectory()));
        assertThat(directory.term()).isGreaterThan(term);
        assertThat(directory.rows()).containsOnly(entry("a", NEW));
    }

    /** As the runtime does. A connection from before a restart may fail once. */
    private static <T> T untilItWorks(Supplier<T> operation) {
        for (int failures = 0; ; failures++) {
            try {
                return operation.get();
            } catch (CompletionException e) {
                if (failures == 10) {
                    throw e;
                }
            }
        }
    }

    private RecordVersion save(RecordVersion version, byte[] data) {
        return await(store().save(CHEST, version, data));
    }

    private boolean commit(long term, long batch, Map<String, byte[]> changes) {
        return await(store().commitDirectory(term, batch, changes));
    }

    private void assertStored(RecordVersion version, byte[] data) {
        StoredRecord stored = await(store().restore(CHEST, 1, 1));
        assertThat(stored.version()).isEqualTo(version);
        assertThat(stored.data()).isEqualTo(data);
    }

    private static RecordVersion version(int epoch, long sequence) {
        return new RecordVersion(1, epoch, sequence);
    }
}

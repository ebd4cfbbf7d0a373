package dev.replicheck.runtime.store;

import dev.replicheck.runtime.entity.EntityId;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Durable storage, shared by the workers and the coordinator. Each method is one atomic step, returns at once and may
 * complete on any thread. An operation may be slow, fail, overtake another or never answer, whether or not it took
 * effect: the runtime repeats it, and the rules below make that safe.
 *
 * <p>The id 0 is no entity's. The runtime keeps a small record there, by which a worker shows that it has the coordinator's
 * store.
 */
public interface Store {
    /**
     * Replaces an entity's record, unless {@code version} is before the stored one. A deleted record keeps its version,
     * so an older save stays refused.
     *
     * @param data the record, or null to delete it
     * @return the version stored after this step: {@code version} itself if the save was accepted
     */
    CompletionStage<RecordVersion> save(EntityId id, RecordVersion version, byte @Nullable [] data);

    /**
     * Raises the stored version to {@code (line, epoch, 0)} if it is before that, also where there is no record, and
     * reads the record. With line and epoch 0 it thus only reads, which is how a keyed entity is looked for.
     *
     * @return the record with the version stored after this step
     */
    CompletionStage<StoredRecord> restore(EntityId id, int line, int epoch);

    /** Begins a new term, which refuses all commits of earlier ones, and reads the directory. */
    CompletionStage<StoredDirectory> openDirectory();

    /**
     * Changes the directory. A batch whose number is not above the last one of this term changes nothing and succeeds.
     *
     * @param batch counts the term's commits from 1
     * @param changes rows by key, where null removes a row
     * @return false if a later term has begun, in which case nothing changed
     */
    CompletionStage<Boolean> commitDirectory(long term, long batch, Map<String, byte @Nullable []> changes);

    /** Names the store in errors and logs, as by its file or its address. It must hold no password. */
    default String description() {
        return "a " + getClass().getName();
    }
}

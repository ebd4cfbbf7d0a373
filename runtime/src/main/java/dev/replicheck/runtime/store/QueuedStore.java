package dev.replicheck.runtime.store;

import dev.replicheck.runtime.entity.EntityId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A store whose operations wait in a queue for a database. It copies arrays, which the caller may change meanwhile. */
abstract class QueuedStore implements Store {
    final JobQueue jobs;
    private final String description;

    QueuedStore(String description) {
        this.description = description;
        jobs = new JobQueue(description);
    }

    @Override
    public CompletionStage<RecordVersion> save(EntityId id, RecordVersion version, byte @Nullable [] data) {
        byte[] copy = data == null ? null : data.clone();
        return jobs.onRecord(tables -> tables.save(id, version, copy));
    }

    @Override
    public CompletionStage<StoredRecord> restore(EntityId id, int line, int epoch) {
        return jobs.onRecord(tables -> tables.restore(id, new RecordVersion(line, epoch, 0)));
    }

    @Override
    public CompletionStage<StoredDirectory> openDirectory() {
        return jobs.onDirectory(JdbcTables::openDirectory);
    }

    @Override
    public CompletionStage<Boolean> commitDirectory(long term, long batch, Map<String, byte @Nullable []> changes) {
        Map<String, byte @Nullable []> copy = new LinkedHashMap<>();
        changes.forEach((key, value) -> copy.put(key, value == null ? null : value.clone()));
        return jobs.onDirectory(tables -> tables.commitDirectory(term, batch, copy));
    }

    @Override
    public String description() {
        return description;
    }
}

package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.check.Invariant.DURABLE_RECORDS;
import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.PendingSave;
import dev.replicheck.runtime.internal.record.EntityRecord;
import dev.replicheck.runtime.internal.wire.MapBody;
import dev.replicheck.runtime.store.StoredRecord;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.ledger.Change;
import dev.replicheck.testkit.internal.ledger.Copy;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * I10 for one entity, from the bytes that the store is given: a record holds what was written, never goes back, and is
 * what a restore yields; and a promise of a save, a clean stop and a cluster at rest leave nothing unsaved.
 */
final class DurableRecords {
    /** Counts one line's writes to saved fields. */
    private static final class Line {
        final TreeMap<Version, Long> underWay = new TreeMap<>();

        /** The first state counts as one. */
        long written = 1;

        long stored;
    }

    private final EntityWatch entity;
    private Line line = new Line();
    private String saver = "store";
    private @Nullable Version lastAsked;
    private @Nullable Version held;

    DurableRecords(EntityWatch entity) {
        this.entity = entity;
    }

    /** A throttle may hold a write back for good. */
    void wrote(WatchedField field) {
        line.written += field.persisted && field.threshold == 0 ? 1 : 0;
    }

    /** Says, whenever it is asked, whether the store has all that has been written by now. */
    BooleanSupplier allSoFarIsStored() {
        Line present = line;
        long written = line.written;
        return () -> present.stored >= written;
    }

    void promised(String node, PendingSave save) {
        BooleanSupplier isStored = allSoFarIsStored();
        save.then(() -> {
            if (!isStored.getAsBoolean() || !save.isSaved()) {
                entity.report(
                        DURABLE_RECORDS,
                        node,
                        node + " was told that " + entity.name() + " is saved, but the store lacks some of its writes");
            }
        });
    }

    /** A copy was spawned or restored. */
    void lineBegan(CopyWatch authority, Version opening) {
        if (opening.line() < entity.line) {
            return;
        }
        line = new Line();
        StoredRecord stored = entity.cluster.store.read(entity.id);
        // An entity that game code activates again may begin its line before its deletion has reached the store.
        if (stored != null && stored.version().epoch() == opening.epoch()) {
            compare(authority, stored.data(), false, "restored " + entity.name() + " to another state than its record");
            line.stored = stored.data() == null ? 0 : 1;
        } else if (stored != null
                && opening.epoch() > stored.version().epoch()
                && entity.cluster.directory.isRestoring(entity.id, opening)) {
            entity.report(
                    DURABLE_RECORDS,
                    authority.node.name,
                    authority.node.name + " restored " + entity.name()
                            + " without shutting out the saves of earlier epochs");
        }
    }

    /** A save leaves a worker. Only at its first attempt is the worker's copy sure to be at that state. */
    void asked(@Nullable CopyWatch from, Version version, byte @Nullable [] record) {
        if (from == null || version.line() != entity.line) {
            return;
        }
        if (lastAsked != null && !lastAsked.isBefore(version)) {
            // Writes that cancel out make no new version, so the same one may be saved again, and then stands for them
            // too.
            if (version.equals(lastAsked)
                    && !isDeletion(record)
                    && differences(from.copy, requireNonNull(record), true).isEmpty()) {
                line.underWay.put(version, line.written);
            }
            return;
        }
        lastAsked = version;
        saver = from.node.name;
        line.underWay.put(version, line.written);
        if (!isDeletion(record)) {
            compare(from, record, true, "saves another state of " + entity.name() + " than it holds");
            from.copy.saving(version);
        } else if (!entity.subject.hasEnded()) {
            entity.report(
                    DURABLE_RECORDS,
                    from.node.name,
                    from.node.name + " deletes the record of " + entity.name() + ", which was not despawned");
        }
    }

    void saved(Version version, byte @Nullable [] record) {
        String node = saver;
        Version state = isDeletion(record)
                ? version
                : EntityWatch.versionOf(
                        EntityRecord.decode(requireNonNull(record)).savedAt());
        if (held != null && state.isBefore(held)) {
            entity.report(
                    DURABLE_RECORDS,
                    node,
                    "the record of " + entity.name() + " went back from " + held + " to " + state);
        }
        held = state;
        line.stored = Math.max(line.stored, line.underWay.getOrDefault(version, 0L));
        line.underWay.headMap(version, true).clear();
        if (!isDeletion(record)) {
            entity.subject.saved(node, version);
        }
    }

    /** The store must hold the authority's very state, or nothing of an entity that was despawned. */
    void checkIsCurrent(@Nullable CopyWatch authority, String when) {
        StoredRecord stored = entity.cluster.store.read(entity.id);
        byte[] record = stored == null ? null : stored.data();
        if (authority == null) {
            if (entity.subject.hasEnded() && !isDeletion(record)) {
                entity.report(DURABLE_RECORDS, "store", entity.name() + " was despawned, and still has a record");
            }
        } else if (authority.view.isPersistent() && isDeletion(record)) {
            entity.report(
                    DURABLE_RECORDS,
                    authority.node.name,
                    authority.node.name + " " + when + ", but has never saved " + entity.name());
        } else if (authority.view.isPersistent()) {
            compare(authority, record, true, when + ", but has not saved all of " + entity.name());
        }
    }

    private static boolean isDeletion(byte @Nullable [] record) {
        return record == null || record.length == 0;
    }

    private void compare(CopyWatch holder, byte @Nullable [] bytes, boolean mustBeWhole, String problem) {
        if (!isDeletion(bytes)) {
            List<Change> differences = differences(holder.copy, requireNonNull(bytes), mustBeWhole);
            entity.subject.reportAny(
                    DURABLE_RECORDS, holder.node.name, differences, holder.node.name + " " + problem, "is saved as");
        }
    }

    /** Fields that the record lacks count only if it must be whole: a restore may meet one of another build. */
    private List<Change> differences(Copy copy, byte[] bytes, boolean mustBeWhole) {
        EntityRecord record = EntityRecord.decode(bytes);
        Map<Object, Object> saved = new HashMap<>();
        Set<WatchedField> found = new HashSet<>(List.of(entity.owner));
        Change.set(saved, entity.owner.whole, record.owner().isEmpty() ? null : record.owner());
        for (EntityRecord.SavedField stored : record.fields()) {
            for (WatchedField field : entity.fields) {
                if (field.persisted && field.values != null && field.fullName.equals(stored.name())) {
                    found.add(field);
                    read(stored, field, saved);
                }
            }
        }
        return Change.between(
                copy.contents(),
                saved,
                key -> WatchedField.of(key).persisted
                        && (mustBeWhole || found.contains(WatchedField.of(key)))
                        && !WatchedField.LAYOUT.isNearEnough(key, copy.get(key), saved.get(key)));
    }

    private static void read(EntityRecord.SavedField stored, WatchedField field, Map<Object, Object> state) {
        if (field.keys == null) {
            state.put(field.whole, WatchedField.frozen(field.values, stored.body()));
        } else {
            for (MapBody.Change entry : MapBody.decode(stored.body()).changes()) {
                Object key = new WatchedField.Key(
                        field, WatchedField.frozen(field.keys, entry.key().array()));
                state.put(key, WatchedField.frozen(field.values, requireNonNull(entry.value())));
            }
        }
        if (field.chosen != null) {
            Change.set(
                    state,
                    field.chosen.whole,
                    WatchedField.players(stored.viewers().players()));
        }
    }
}

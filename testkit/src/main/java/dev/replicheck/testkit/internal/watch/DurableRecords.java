package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.check.Invariant.DURABLE_RECORDS;
import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.PendingSave;
import dev.replicheck.runtime.internal.record.EntityRecord;
import dev.replicheck.runtime.internal.record.EntityRecord.SavedField;
import dev.replicheck.runtime.store.StoredRecord;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.invariant.Change;
import dev.replicheck.testkit.internal.invariant.Copy;
import dev.replicheck.testkit.internal.invariant.StateField;
import dev.replicheck.testkit.internal.invariant.StateTable;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.schema.Names;
import dev.replicheck.testkit.internal.schema.WatchedField;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * I10 for one entity, from the bytes that the store is given: a record holds what was written, never goes back, and is
 * what a restore yields; and a promise of a save, a clean stop and a cluster at rest leave nothing unsaved. Saves
 * begin when rule P2 says.
 */
final class DurableRecords {
    private static final int MOST_SECONDS_UNSAVED = 5;
    private static final long LEAST_GAP = Times.SECOND / 2;

    /** A worker with more entities than this may have to put saves off to later ticks. */
    private static final int SAVES_PER_TICK = 64;

    /** A save that has left a worker, with how many writes it covers, and its record if that has been read. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Save(
            long writes, byte @Nullable [] bytes, @Nullable EntityRecord record) {}

    /** Counts one line's writes to saved fields. */
    private static final class Line {
        final TreeMap<Version, Save> underWay = new TreeMap<>();

        /** The first state counts as one. */
        long written = 1;

        /** The workers that wait for a promise, once for each. */
        final List<NodeWatch> promises = new ArrayList<>(0);

        long asked;
        long stored;
        int secondsUnsaved;

        /** The worker that took the entity off the network and meant to keep its record. */
        @Nullable
        NodeWatch keeper;
    }

    private final EntityWatch entity;
    private Line line = new Line();
    private String saver = "store";
    private @Nullable Version lastAsked;
    private @Nullable Version held;
    private long lastAskedAt;
    private boolean isPromised;
    private String savedOwner = "";
    private long firstSavedAt = Long.MAX_VALUE;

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

    /** Whether the store has had a record since before then, and it names this owner. */
    boolean wasSavedFor(String player, long time) {
        return firstSavedAt < time && savedOwner.equals(player);
    }

    boolean isUnsaved(CopyWatch authority) {
        return line.asked < line.written
                && authority.view.isPersistent()
                && requireNonNull(authority.copy.version()).line() == entity.line;
    }

    /** The first save of a line waits for the directory, and a later one for the last to be answered: any time. */
    void secondPassed(CopyWatch copy, boolean isAtWork) {
        boolean isDue = isAtWork
                && isUnsaved(copy)
                && copy.node.copies.size() <= SAVES_PER_TICK
                && !copy.node.unansweredSaves.containsKey(entity.id)
                && lastAsked != null
                && lastAsked.line() == entity.line;
        line.secondsUnsaved = isDue ? line.secondsUnsaved + 1 : 0;
        if (line.secondsUnsaved > MOST_SECONDS_UNSAVED) {
            report(
                    copy.node.name,
                    "has left a write to " + entity.name() + " unsaved for " + MOST_SECONDS_UNSAVED + " s");
        }
    }

    void lost(CopyWatch copy) {
        if (copy.copy.isAuthority()
                && !copy.view.chunks().isEmpty()
                && copy.hooks.mayBeHandingOver()
                && !copy.node.isRevoked
                && !entity.checked.hasEnded()
                && isUnsaved(copy)) {
            report(copy.node.name, "hands " + entity.name() + " over without beginning to save it");
        }
    }

    /** A save may follow the last at any time. */
    void saveIsDue() {
        isPromised = true;
    }

    /** The entity is unloaded or relinquished, and not despawned. */
    void keep(NodeWatch worker) {
        saveIsDue();
        line.keeper = worker;
    }

    void promised(NodeWatch node, PendingSave save) {
        BooleanSupplier isStored = allSoFarIsStored();
        List<NodeWatch> promises = line.promises;
        Runnable check = () -> {
            if (!isStored.getAsBoolean() || !save.isSaved()) {
                report(
                        node.name,
                        "was told that " + entity.name() + " is saved, but the store lacks some of its writes");
            }
        };
        if (save.isSaved()) {
            check.run();
        }
        isPromised = true;
        promises.add(node);
        boolean isOwed = !node.isLeaving || node.isDraining;
        String name = entity.name();
        if (isOwed) {
            node.awaitedSaves.add(name);
        }
        save.then(() -> {
            if (isOwed) {
                node.awaitedSaves.remove(name);
            }
            promises.remove(node);
            check.run();
        });
    }

    /** Nothing is under way, so the store is up to date, and a promise is kept unless its worker or its entity has gone. */
    void atRest() {
        checkIsCurrent(entity.authority(), "is at rest");
        for (NodeWatch node : line.promises) {
            if (entity.authority() != null && entity.cluster.node(node.name) == node && !node.hasBeenRevoked) {
                report(node.name, "is at rest, but was never told that " + entity.name() + " is saved");
            }
        }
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
            // What another build saved is compared with what that build held, by NoLostWrites.
            if (entity.hasHadOneBuild) {
                compare(authority, decode(stored.data()), false, "restored %s to another state than its record");
            }
            line.stored = stored.data() == null ? 0 : 1;
            line.asked = line.stored;
        } else if (stored != null
                && opening.epoch() > stored.version().epoch()
                && entity.cluster.directory.isRestoring(entity.id, opening)) {
            report(
                    authority.node.name,
                    "restored " + entity.name() + " without shutting out the saves of earlier epochs");
        }
    }

    /** A save leaves a worker. Only at its first attempt is the worker's copy sure to be at that state. */
    void asked(@Nullable CopyWatch from, Version version, byte @Nullable [] bytes) {
        if (from == null || version.line() != entity.line) {
            return;
        }
        if (lastAsked != null && version.isBefore(lastAsked)) {
            return;
        }
        EntityRecord record = decode(bytes);
        if (version.equals(lastAsked)) {
            // Writes that cancel out make no new version, so the same one may be saved again, and covers them.
            if (record != null && differences(from.copy, record, true).isEmpty()) {
                begin(version, bytes, record);
            }
            return;
        }
        long now = from.view.node().now().toNanos();
        boolean isCheckpoint = lastAsked != null
                && lastAsked.epoch() == version.epoch()
                && record != null
                && !isPromised
                && !from.node.isLeaving
                && !from.hooks.mayBeHandingOver();
        if (isCheckpoint && now - lastAskedAt < LEAST_GAP) {
            report(from.node.name, "saves " + entity.name() + " twice in half a second, unasked");
        }
        isPromised = false;
        lastAskedAt = now;
        lastAsked = version;
        saver = from.node.name;
        begin(version, bytes, record);
        if (record != null) {
            compare(from, record, true, "saves another state of %s than it holds");
            from.copy.saving(version);
        } else if (!entity.checked.hasEnded() || line.keeper != null) {
            report(from.node.name, "deletes the record of " + entity.name() + ", which was not despawned");
        }
    }

    void saved(Version version, byte @Nullable [] bytes) {
        Save save = line.underWay.get(version);
        EntityRecord decoded = save != null && save.bytes == bytes ? save.record : decode(bytes);
        Version state = decoded == null ? version : EntityWatch.versionOf(decoded.savedAt());
        savedOwner = decoded == null ? "" : decoded.owner();
        firstSavedAt = Math.min(firstSavedAt, entity.checks.world.now());
        if (held != null && state.isBefore(held)) {
            entity.report(
                    DURABLE_RECORDS,
                    saver,
                    "the record of " + entity.name() + " went back from " + held + " to " + state);
        }
        held = state;
        line.stored = Math.max(line.stored, save == null ? 0 : save.writes);
        while (!line.underWay.isEmpty() && !version.isBefore(line.underWay.firstKey())) {
            line.underWay.pollFirstEntry();
        }
        if (decoded != null) {
            entity.checked.saved(saver, version);
        }
    }

    /** The store must hold the authority's very state, or nothing of an entity that was despawned. */
    void checkIsCurrent(@Nullable CopyWatch authority, String when) {
        byte[] record = entity.cluster.store.recordOf(entity.id);
        NodeWatch keeper = line.keeper;
        if (authority == null && keeper != null) {
            if (line.stored < line.written && entity.cluster.node(keeper.name) == keeper && !keeper.hasBeenRevoked) {
                report(keeper.name, "took " + entity.name() + " off the network, and never saved all of it");
            }
        } else if (authority == null) {
            if (entity.checked.hasEnded() && record != null) {
                entity.report(DURABLE_RECORDS, "store", entity.name() + " was despawned, and still has a record");
            }
        } else if (authority.view.isPersistent() && record == null) {
            report(authority.node.name, when + ", but has never saved " + entity.name());
        } else if (authority.view.isPersistent()) {
            compare(authority, decode(record), true, when + ", but has not saved all of %s");
        }
    }

    private void begin(Version version, byte @Nullable [] bytes, @Nullable EntityRecord record) {
        line.underWay.put(version, new Save(line.written, bytes, record));
        line.asked = line.written;
        line.secondsUnsaved = 0;
    }

    private void report(String node, String what) {
        entity.blame(DURABLE_RECORDS, node, what);
    }

    /** Null for a deletion. */
    private static @Nullable EntityRecord decode(byte @Nullable [] bytes) {
        return bytes == null || bytes.length == 0 ? null : EntityRecord.decode(bytes);
    }

    /** The problem has a {@code %s} for the entity's name. */
    private void compare(CopyWatch holder, @Nullable EntityRecord record, boolean mustBeWhole, String problem) {
        List<Change> differences = record == null ? List.of() : differences(holder.copy, record, mustBeWhole);
        if (!differences.isEmpty()) {
            String node = holder.node.name;
            String text = node + " " + problem.replace("%s", entity.name());
            entity.checked.reportAny(DURABLE_RECORDS, node, differences, text, "is saved as");
        }
    }

    /**
     * Fields that the record lacks count only if it must be whole: a restore may meet one of another build. Those whose type
     * differs between builds are left to the restore, since only the runtime can say in which shape they are saved.
     */
    private List<Change> differences(Copy copy, EntityRecord record, boolean mustBeWhole) {
        StateTable saved = new StateTable();
        saved.put(entity.owner.whole, record.owner().isEmpty() ? null : record.owner());
        List<StateField> compared = new ArrayList<>(List.of(entity.owner));
        List<WatchedField> fields = new ArrayList<>();
        List<Names> names = new ArrayList<>();
        for (StateField known : copy.fields()) {
            if (known instanceof WatchedField field && field.persisted && field.values != null) {
                fields.add(field);
                names.add(new Names(field.fullName, field.lineage.names().all()));
            }
        }
        List<@Nullable SavedField> partners = Names.pair(names, record.fields(), it -> new Names(it.name(), List.of()));
        for (int i = 0; i < fields.size(); i++) {
            WatchedField field = fields.get(i);
            SavedField stored = partners.get(i);
            if (stored == null ? mustBeWhole : field.lineage.hasOneType()) {
                compared.add(field);
                if (stored != null) {
                    field.readInto(saved, stored.body());
                }
                if (field.chosen != null) {
                    compared.add(field.chosen);
                    List<String> players =
                            stored == null ? List.of() : stored.viewers().players();
                    saved.put(field.chosen.whole, WatchedField.players(players));
                }
            }
        }
        return Change.between(copy.state(), saved, it -> compared.contains(it.field()) && it.matters());
    }
}

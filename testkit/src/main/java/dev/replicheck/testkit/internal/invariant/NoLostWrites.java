package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.NO_LOST_WRITES;

import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.check.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * I5: each authority starts with all that was accepted before it.
 *
 * <p>The one exception is a restore, on a new line, after the holder crashed or lost its lease. It may go back, but
 * only to the last acknowledged save or to one that was begun later.
 *
 * <p>Across builds, an authority is held to the parts that it knows, and answers for the rest as it was. So what a build
 * drops shows when one that knows it is next the authority, or a proxy. A restore that differs from what another build
 * saved has misread the record, which is I10.
 */
final class NoLostWrites {
    /** All of an entity's state at some time, whichever builds know its parts, and the fields that it speaks of. */
    private record EntityState(StateTable values, KnownFields fields) {
        EntityState(Copy authority) {
            this(new StateTable(authority.state()), authority.answersFor);
        }

        /** The part that a copy must start from as the authority. */
        EntityState dueTo(Copy copy, boolean throughTheStore) {
            KnownFields kept = copy.declared.inherited(fields, throughTheStore);
            if (kept == fields) {
                return this;
            }
            StateTable part = new StateTable();
            for (StateKey key : values.keys()) {
                if (kept.has(key.field)) {
                    part.put(key, values.get(key));
                }
            }
            return new EntityState(part, kept);
        }

        /** Has a copy take it over, and returns what that lacks. */
        List<Change> passTo(Copy copy, Predicate<Change> counts) {
            copy.inherit(values, fields);
            return copy.differences(values, fields, counts);
        }
    }

    private record Save(Version version, EntityState state, KnownFields build) {}

    private final CheckedEntity checked;
    private final List<Save> restorable = new ArrayList<>(0);
    private EntityState accepted = new EntityState(new StateTable(), KnownFields.ANY);
    private @Nullable Version tenure;
    private @Nullable Version acknowledged;
    private String holder = "";
    private String heir = "";
    private boolean excused;

    NoLostWrites(CheckedEntity checked) {
        this.checked = checked;
    }

    void granted(String node) {
        heir = node;
    }

    void failed(String node) {
        excused |= node.equals(holder) || node.equals(heir);
    }

    void wrote(StateKey key, @Nullable Object value) {
        accepted.values().put(key, value);
    }

    void gained(Copy copy, Version version) {
        if (tenure != null && version.isBefore(tenure)) {
            // Overtaken before it heard of its grant. It may not write, which I4 checks.
            return;
        }
        if (checked.isUnloaded()) {
            checkLoad(copy);
            remarkOnReset(copy);
        } else if (checked.hasEnded()) {
            acknowledged = null;
            restorable.clear();
        } else if (tenure != null && version.line() > tenure.line() && excused) {
            checkRestore(copy);
            remarkOnLoss(copy);
            remarkOnReset(copy);
        } else if (tenure != null) {
            checkHandover(copy, version.line() > tenure.line());
        }
        accepted = new EntityState(copy);
        tenure = version;
        holder = copy.node();
        excused = false;
    }

    void saving(Copy copy, Version version) {
        if (acknowledged == null || !version.isBefore(acknowledged)) {
            restorable.add(new Save(version, new EntityState(copy), copy.declared));
        }
    }

    void saved(Version version) {
        if (acknowledged == null || acknowledged.isBefore(version)) {
            acknowledged = version;
            restorable.removeIf(save -> save.version().isBefore(version));
        }
    }

    /** Whether the entity is still there, or else had reason to go. */
    boolean holds() {
        boolean vanished = tenure != null && checked.copies().isEmpty() && !checked.hasEnded();
        return !vanished || (excused && (acknowledged == null || checked.isShelved.getAsBoolean()));
    }

    String explain() {
        String why = excused
                ? ", though " + acknowledged + " was saved"
                : ", though it was not despawned and " + holder + " did not fail";
        return checked.tell("no node holds " + checked.name() + " any more" + why, List.of(holder), List.of());
    }

    private void checkHandover(Copy copy, boolean restored) {
        List<Change> lost = accepted.dueTo(copy, false).passTo(copy, change -> true);
        if (!lost.isEmpty()) {
            String note = restored
                    ? ", which neither crashed nor lost its lease"
                    : excused ? ". A crash may lose writes only if the line rises" : "";
            report(
                    copy,
                    lost,
                    "took over " + checked.name() + " without all writes accepted by " + holder + note,
                    "was written as");
        }
    }

    /** I16. */
    private void checkLoad(Copy copy) {
        checked.reportAny(
                Invariant.KEYED_ENTITIES,
                copy.node(),
                accepted.dueTo(copy, true).passTo(copy, Change::matters),
                copy.node() + " loaded " + checked.name() + " in another state than " + holder + " unloaded it in",
                "was unloaded as");
    }

    private void checkRestore(Copy copy) {
        if (acknowledged == null || restorable.isEmpty()) {
            return;
        }
        for (Save save : restorable) {
            if (differences(copy, save).isEmpty()) {
                EntityState restored = save.state().dueTo(copy, true);
                copy.inherit(restored.values, restored.fields);
                return;
            }
        }
        Save stored = restorable.get(0);
        if (stored.build() != copy.declared) {
            String misread = copy.node() + " restored " + checked.name()
                    + " to another state than another build saved as " + stored.version();
            checked.reportAny(
                    Invariant.DURABLE_RECORDS, copy.node(), differences(copy, stored), misread, "was saved as");
            return;
        }
        String problem = "restored " + checked.name() + " to neither its acknowledged save, " + acknowledged
                + ", nor a later one";
        report(copy, differences(copy, stored), problem, "was saved as");
    }

    private void remarkOnLoss(Copy copy) {
        remarkOnMissing(copy, true, "without what " + holder + " had not saved");
    }

    private void remarkOnReset(Copy copy) {
        remarkOnMissing(copy, false, "without its fields that have no @Persist");
    }

    private void remarkOnMissing(Copy copy, boolean ofSavedFields, String what) {
        if (!checked.isRecording()) {
            return;
        }
        EntityState written = accepted.dueTo(copy, ofSavedFields);
        List<Change> missing = copy.differences(
                written.values(), written.fields(), change -> ofSavedFields || !change.field().persisted);
        if (!missing.isEmpty()) {
            checked.remark(
                    copy.node(),
                    "restored " + checked.name() + " " + what + ":"
                            + Change.lines(missing, " ".repeat(13), "was written as"));
        }
    }

    private List<Change> differences(Copy copy, Save save) {
        EntityState saved = save.state().dueTo(copy, true);
        return copy.differences(saved.values(), saved.fields(), Change::matters);
    }

    private void report(Copy copy, List<Change> lost, String problem, String link) {
        checked.reportAny(NO_LOST_WRITES, copy.node(), lost, copy.node() + " " + problem, link);
    }
}

package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.NO_SILENT_CHANGES;

import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.invariant.Publications.Publication;
import dev.replicheck.testkit.internal.invariant.StateTable.Cell;
import dev.replicheck.testkit.internal.recording.CopyNote.Act;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One node's copy of one entity. A layer reports what happens to it here, and it tells the invariants that care, causes
 * before effects. When they hear of a change the copy has its new contents, and still its old version and role.
 *
 * <p>Its <i>contents</i> are what its build shows to game code. An authority answers for more, the entity's <i>state</i>:
 * that also has what earlier authorities of other builds wrote, and this one has only to carry.
 */
public final class Copy {
    /** Reads what the node really holds. */
    public interface Source {
        /** Tells the copy of each key that it {@linkplain Copy#found finds}. */
        void readAll();

        /** All that it found was as reported. */
        default void confirmed() {}
    }

    /** As reported. Only this class sets its values. */
    public final StateTable contents;

    final CheckedEntity checked;
    final KnownFields declared;

    /** On an authority, the fields of the entity's state: its own, and those of other builds. */
    KnownFields answersFor;

    @Nullable
    Version version;

    /** The publication that it last applied or published, unless that is not known or it has been written since. */
    @Nullable
    Publication publication;

    /** Whether it was found equal to that publication. */
    boolean isAsPublished;

    int stagedCount;

    private final String node;
    private final Source source;

    /** Where the state has more than the contents, if anywhere. */
    private @Nullable CarriedState carried;

    private @Nullable Cell staged;
    private @Nullable EventReplay events;
    private List<Change> unreported = List.of();
    private boolean authority;
    private boolean gone;
    private @Nullable BooleanSupplier isShutOut;

    Copy(CheckedEntity checked, String node, KnownFields declared, Source source) {
        this.declared = declared;
        answersFor = declared;
        // It will mostly hold what was last published, but may not be shown a large map.
        contents = new StateTable(Math.min(64, checked.publications.last.cells.length));
        this.checked = checked;
        this.node = node;
        this.source = source;
    }

    public String node() {
        return node;
    }

    public @Nullable Object get(StateKey key) {
        return contents.get(key);
    }

    /** On an authority, the entity's value of a key, even one that this build does not know. */
    public @Nullable Object stateOf(StateKey key) {
        return carried == null ? contents.get(key) : carried.stateOf(key);
    }

    /** On an authority, the entity's values, to be read only. */
    public StateTable state() {
        return carried == null ? contents : carried.state();
    }

    /** On an authority, the fields of the entity's state: its own, and after them those of other builds. */
    public List<StateField> fields() {
        return answersFor.all;
    }

    /** On a proxy, whether the state that it has applied is known to say nothing of one of its fields. */
    public boolean isUnset(StateField field) {
        return publication != null && !publication.fields.has(field);
    }

    /** The same object for all copies that were found to hold a field as one version has it, or else null. */
    public @Nullable Object checkedAgainst(StateField field) {
        return isAsPublished && publication != null && publication.audiences.shows(this, field) ? publication : null;
    }

    /** The version that it last applied, published or gained authority at. */
    public @Nullable Version version() {
        return version;
    }

    public boolean isAuthority() {
        return authority;
    }

    /** Says when its node is turned away as the test meant it to be, like a player's first device by the second. */
    public void shutOutWhile(BooleanSupplier condition) {
        isShutOut = condition;
    }

    /** Whether it is expected to hear of changes. */
    public boolean mustFollow() {
        return !gone && (isShutOut == null || !isShutOut.getAsBoolean());
    }

    public boolean isGone() {
        return gone;
    }

    /** From now on each change must raise an event. */
    public void startListening() {
        events = events == null ? new EventReplay(this) : events;
    }

    /** Sets or removes a key, as part of the next {@link #applied} or {@link #gained}. */
    public void stage(Cell cell, @Nullable Object value) {
        Object before = contents.set(cell, value);
        if (before == value) {
            return;
        }
        // A copy that holds no publication is compared whole, so only a story needs to know what it changed.
        if (!cell.isStaged && (publication != null || checked.narrator != null)) {
            cell.isStaged = true;
            cell.nextStaged = staged;
            staged = cell;
            stagedCount++;
        }
        if (events != null && cell.key.field.tellsOfArrivals) {
            events.expect(cell, before);
        }
    }

    /** How what the node really holds differs from what was reported. */
    public List<Change> unreported() {
        List<Change> differences = new ArrayList<>();
        unreported = differences;
        source.readAll();
        for (Cell cell : contents.cells) {
            if (cell != null) {
                if (!cell.isSeen && cell.value != null) {
                    differences.add(new Change(cell.key, null, cell.value));
                }
                cell.isSeen = false;
            }
        }
        if (differences.isEmpty()) {
            source.confirmed();
        }
        return differences;
    }

    /** The source, asked to read all, has found this. */
    public void found(StateKey key, @Nullable Object value) {
        Cell cell = contents.find(key);
        Object reported = null;
        if (cell != null) {
            cell.isSeen = true;
            reported = cell.value;
        }
        if (value != reported && !Change.same(value, reported)) {
            unreported.add(new Change(key, value, reported));
        }
    }

    public void applied(Version next) {
        replaced(Act.APPLIED, next);
        Publication applied = checked.publications.find(next);
        isAsPublished = PublishedStates.applied(this, next, applied);
        publication = applied;
        version = applied == null ? next : applied.version;
        unstage();
    }

    public void gained(Version next) {
        replaced(Act.GAINED, next);
        unstage();
        checked.singleWriter.granted(node, next.epoch());
        carried = null;
        answersFor = declared;
        checked.noLostWrites.gained(this, next);
        checked.looseValues.gained(this);
        if (checked.gauges != null) {
            checked.gauges.gained(contents);
        }
        checked.gained(next);
        version = next;
        publication = null;
        setAuthority(true);
    }

    public void lost() {
        if (authority) {
            setAuthority(false);
            note(Act.LOST, version, List.of());
            checked.touch();
        }
    }

    /** A write was accepted. A value that is marked dirty by design raises no event. */
    public void wrote(Cell cell, @Nullable Object value, boolean raisesEvent) {
        StateKey key = cell.key;
        Object before = change(Act.WROTE, cell, value);
        publication = null;
        checked.checks.activity++;
        checked.publications.wrote(this, key);
        checked.singleWriter.wrote(this, key);
        checked.noLostWrites.wrote(key, carried == null ? value : carried.stateOf(key));
        if (key.field.loose) {
            checked.looseValues.written(key, value);
        }
        if (checked.gauges != null) {
            checked.gauges.set(key, value);
        }
        if (events != null && !raisesEvent) {
            events.wroteSilently(cell, before);
        } else if (events != null && key.field.tellsOfWrites) {
            events.expect(cell, before);
        }
    }

    /** A proxy changed a loose key, which belongs to no version. */
    public void sampled(Cell cell, @Nullable Object value) {
        Object before = change(Act.APPLIED, cell, value);
        checked.looseValues.check(this, new Change(cell.key, before, value));
        if (events != null && cell.key.field.tellsOfArrivals) {
            events.expect(cell, before);
        }
    }

    public void published(Version next, Audiences audiences) {
        checked.published(next, audiences);
        carried = carried == null ? null : carried.published();
        note(Act.PUBLISHED, next, List.of());
        PublishedStates.published(this, next);
        version = next;
        publication = checked.publications.add(this, next, audiences);
        isAsPublished = true;
    }

    public void raised(Cell cell, @Nullable Object from, @Nullable Object to) {
        if (events != null) {
            events.raised(cell, from, to);
        }
    }

    public void saving(Version saved) {
        checked.noteSave(node, "began to save", saved);
        checked.noLostWrites.saving(this, saved);
    }

    /** The node no longer holds the copy, for a reason that completes "dropped its copy". */
    public void dropped(String why) {
        if (!gone) {
            gone = true;
            setAuthority(false);
            if (checked.narrator != null) {
                checked.narrator.dropped(this, why);
            }
            checked.copies.remove(node);
            stopPublishing();
            checked.looseValues.forget(this);
        }
    }

    /** I6: these keys were found to hold another value than they were last set to. */
    public void reportSilent(List<Change> changes) {
        if (!changes.isEmpty()) {
            boolean inPlace = changes.stream().allMatch(it -> it.from() != null && it.field().mutable);
            String how = inPlace ? " in place, with no setDirty" : " with no write or apply";
            checked.reportAny(
                    NO_SILENT_CHANGES, node, changes, checked.name() + " changed on " + node + how, "was last set to");
        }
    }

    /** The copy is becoming the authority of an entity in this state, of which its contents may show only a part. */
    void inherit(StateTable state, KnownFields fields) {
        answersFor = declared.plus(fields);
        carried = CarriedState.of(this, state);
    }

    /**
     * How the contents differ from a state, in the keys that count and that this build can know. Where it cannot express
     * a value, a map must lack the entry, and a variable have its default.
     */
    List<Change> differences(StateTable state, KnownFields fields, Predicate<Change> counts) {
        return Change.between(contents, state, change -> {
            StateField own = declared.find(change.field());
            Object due = change.to();
            if (own == null || !fields.has(own) || !counts.test(change)) {
                return false;
            }
            return due == null || !Change.same(change.from(), own.fallback()) || own.canHold(change.key().entry, due);
        });
    }

    /** The keys that are staged, with their new values. */
    List<Change> stagedChanges() {
        List<Change> changes = new ArrayList<>();
        for (Cell cell = staged; cell != null; cell = cell.nextStaged) {
            changes.add(new Change(cell.key, null, cell.value));
        }
        return changes;
    }

    void note(Act act, @Nullable Version at, List<Change> changes) {
        if (checked.narrator != null) {
            checked.narrator.note(this, act, at, changes);
        }
    }

    private void setAuthority(boolean canWrite) {
        if (canWrite && !authority && !gone) {
            checked.writers.add(this);
        } else if (authority && !canWrite) {
            checked.writers.remove(this);
        }
        authority = canWrite;
    }

    private @Nullable Object change(Act act, Cell cell, @Nullable Object value) {
        Object before = contents.set(cell, value);
        if (checked.narrator != null) {
            checked.narrator.note(this, act, version, List.of(new Change(cell.key, before, value)));
        }
        checked.touch();
        return before;
    }

    /** The staged changes take it to a version by other means than writing. */
    private void replaced(Act act, Version next) {
        if (checked.narrator != null) {
            checked.narrator.note(this, act, next, stagedChanges());
        }
        stopPublishing();
    }

    private void stopPublishing() {
        if (checked.publications.publisher == this) {
            checked.publications.publisher = null;
        }
        checked.touch();
    }

    private void unstage() {
        for (Cell cell = staged; cell != null; cell = staged) {
            staged = cell.nextStaged;
            cell.nextStaged = null;
            cell.isStaged = false;
        }
        stagedCount = 0;
    }
}

package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.NO_SILENT_CHANGES;

import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.recording.CopyNote.Act;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One node's copy of one entity. A layer reports what happens to it here, and it tells the invariants that care, causes
 * before effects. When they hear of a change the copy has its new contents, and still its old version and role.
 *
 * <p>Its <i>contents</i> are what its build shows to game code. An authority answers for more, the entity's <i>state</i>:
 * that also has what earlier authorities of other builds wrote, and this one has only to carry.
 */
public final class Copy {
    final KnownFields declared;

    /** A value as it was last published, and what of it game code could read then. */
    private record Carried(Object whole, @Nullable Object shown) {}

    final Subject subject;

    /** The publication that it last applied or published, unless that is not known or it has been written since. */
    Publications.@Nullable Publication publication;

    private final String node;
    private final Map<StateKey, Object> contents = new HashMap<>(4);
    private final Supplier<Map<StateKey, Object>> liveContents;
    /** Where the state has more than the contents. */
    private Map<StateKey, Carried> carried = Map.of();

    private KnownFields answersFor;
    private @Nullable List<Change> staged;
    private @Nullable EventReplay events;
    private @Nullable Version version;
    private boolean authority;
    private boolean gone;
    private BooleanSupplier isShutOut = () -> false;

    Copy(Subject subject, String node, KnownFields declared, Supplier<Map<StateKey, Object>> liveContents) {
        this.declared = declared;
        answersFor = declared;
        this.subject = subject;
        this.node = node;
        this.liveContents = liveContents;
    }

    public String node() {
        return node;
    }

    /** The state as reported, to be read only. */
    public Map<StateKey, Object> contents() {
        return contents;
    }

    public @Nullable Object get(StateKey key) {
        return contents.get(key);
    }

    /** On an authority, the entity's value of a key, even one that this build does not know. */
    public @Nullable Object stateOf(StateKey key) {
        Carried more = carried.isEmpty() ? null : carried.get(key);
        Object own = contents.get(key);
        if (more == null) {
            return own;
        } else if (Change.same(own, more.shown())) {
            return more.whole();
        }
        return (own == null || mayHaveMoved(key, own)) ? own : key.field().overwrite(more.whole(), own);
    }

    /** On an authority, the entity's values, to be read only. */
    public Map<StateKey, Object> state() {
        if (carried.isEmpty()) {
            return contents;
        }
        Map<StateKey, Object> state = new HashMap<>(contents);
        carried.keySet().forEach(key -> Change.set(state, key, stateOf(key)));
        return state;
    }

    /** On an authority, the fields of the entity's state: its own, and those of other builds. */
    public Collection<StateField> fields() {
        return answersFor.all();
    }

    /** On a proxy, whether the state that it has applied is known to say nothing of one of its fields. */
    public boolean isUnset(StateField field) {
        return publication != null && !publication.fields().has(field);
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
        return !gone && !isShutOut.getAsBoolean();
    }

    public boolean isGone() {
        return gone;
    }

    /** From now on each change must raise an event. */
    public void startListening() {
        events = events == null ? new EventReplay(this) : events;
    }

    /** Sets or removes a key, as part of the next {@link #applied} or {@link #gained}. */
    public void stage(StateKey key, @Nullable Object value) {
        Change change = Change.set(contents, key, value);
        if (!Change.same(change.from(), value)) {
            staged = staged == null ? new ArrayList<>(2) : staged;
            staged.add(change);
        }
    }

    /** How what the node really holds differs from what was reported. */
    public List<Change> unreported() {
        return Change.between(liveContents.get(), contents, change -> true);
    }

    public void applied(Version next) {
        List<Change> changes = takeStaged(Act.APPLIED, next);
        publication = subject.publishedStates.applied(this, next, changes);
        expectEvents(changes);
        version = next;
    }

    public void gained(Version next) {
        List<Change> changes = takeStaged(Act.GAINED, next);
        subject.singleWriter.granted(node, next.epoch());
        carried = Map.of();
        answersFor = declared;
        subject.noLostWrites.gained(this, next);
        subject.looseValues.forget(this);
        subject.looseValues.gained(this);
        if (subject.gauges != null) {
            subject.gauges.gained(contents);
        }
        expectEvents(changes);
        subject.gained(next);
        version = next;
        publication = null;
        authority = true;
    }

    public void lost() {
        if (authority) {
            authority = false;
            subject.narrator.note(this, Act.LOST, version, List.of());
            subject.touch();
        }
    }

    /** A write was accepted. A value that is marked dirty by design raises no event. */
    public void wrote(StateKey key, @Nullable Object value, boolean raisesEvent) {
        Change change = change(Act.WROTE, key, value);
        publication = null;

        subject.ledger.activity++;
        subject.publications.wrote(this, key);
        subject.singleWriter.wrote(this, key);
        subject.noLostWrites.wrote(key, stateOf(key));
        subject.looseValues.written(key, value);
        if (subject.gauges != null) {
            subject.gauges.set(key, value);
        }
        if (events != null && raisesEvent) {
            events.expect(change, true);
        } else if (events != null) {
            events.wroteSilently(change);
        }
    }

    /** A proxy changed a loose key, which belongs to no version. */
    public void sampled(StateKey key, @Nullable Object value) {
        Change change = change(Act.APPLIED, key, value);
        subject.looseValues.check(this, change);
        expectEvents(List.of(change));
    }

    public void published(Version next, Audiences audiences) {
        subject.touch();
        subject.published(next, audiences);
        settleCarried();
        subject.narrator.note(this, Act.PUBLISHED, next, List.of());
        subject.publishedStates.published(this, next);
        version = next;
        publication = subject.publications.add(this, next, audiences);
    }

    public void raised(StateKey key, @Nullable Object from, @Nullable Object to) {
        if (events != null) {
            events.raised(key, from, to);
        }
    }

    public void saving(Version saved) {
        subject.narrator.remark(node, "began to save", saved);
        subject.noLostWrites.saving(this, saved);
    }

    /** The node no longer holds the copy, for a reason that completes "dropped its copy". */
    public void dropped(String why) {
        if (!gone) {
            gone = true;
            authority = false;
            subject.narrator.dropped(this, why);
            subject.copies.remove(node);
            subject.publications.replaced(this);
            subject.looseValues.forget(this);
            subject.touch();
        }
    }

    /** I6: these keys were found to hold another value than they were last set to. */
    public void reportSilent(List<Change> changes) {
        if (!changes.isEmpty()) {
            boolean inPlace = changes.stream().allMatch(it -> it.from() != null && it.field().mutable);
            String how = inPlace ? " in place, with no setDirty" : " with no write or apply";
            subject.reportAny(
                    NO_SILENT_CHANGES, node, changes, subject.name() + " changed on " + node + how, "was last set to");
        }
    }

    KnownFields answersFor() {
        return answersFor;
    }

    EntityState snapshot() {
        return new EntityState(new HashMap<>(state()), answersFor);
    }

    /** The copy is becoming the authority of an entity in this state, of which its contents may show only a part. */
    void inherit(EntityState state) {
        answersFor = declared.plus(state.fields());
        Map<StateKey, Carried> more = new HashMap<>(0);
        state.values().forEach((key, value) -> {
            Object own = contents.get(key);
            if (!Change.same(own, value) && (!canHold(key, value) || key.field().alike(own, value))) {
                more.put(key, new Carried(value, own));
            }
        });
        carried = more;
    }

    /**
     * How the contents differ from a state, in the keys that count and that this build can know. Where it cannot express a value, a map must lack the entry, and a variable have its default.
     */
    List<Change> differences(Map<StateKey, Object> state, KnownFields fields, Predicate<Change> counts) {
        return Change.between(contents, state, change -> {
            StateField own = declared.find(change.field());
            Object due = change.to();
            if (own == null || !fields.has(own)) {
                return false;
            }
            boolean isHidden = due != null && !canHold(change.key(), due) && Change.same(change.from(), own.fallback());
            return !isHidden && counts.test(change);
        });
    }

    void checkNothingChangedSilently() {
        reportSilent(unreported());
    }

    /** Stages whatever the node really holds. */
    void stageAll() {
        unreported().forEach(difference -> stage(difference.key(), difference.from()));
    }

    /** Shows a copy that has no version yet in the timeline. */
    void began() {
        subject.narrator.note(this, Act.BEGAN, null, staged == null ? List.of() : staged);
    }

    /** Writes that cancel out within a tick leave what is carried alone, and those that are published do not. */
    private void settleCarried() {
        if (!carried.isEmpty()) {
            Map<StateKey, Carried> settled = new HashMap<>();
            for (StateKey key : carried.keySet()) {
                Object whole = stateOf(key);
                if (whole != null && whole != contents.get(key)) {
                    settled.put(key, new Carried(whole, contents.get(key)));
                }
            }
            carried = settled;
        }
    }

    /** A value that was under another key may have brought its own unknown parts, so those are not judged. */
    private boolean mayHaveMoved(StateKey key, Object value) {
        return key.entry() != null
                && Stream.concat(
                                carried.entrySet().stream()
                                        .map(it -> Map.entry(
                                                it.getKey(), it.getValue().whole())),
                                subject.publications.last().entrySet().stream())
                        .anyMatch(it -> it.getKey().field().equals(key.field())
                                && !it.getKey().equals(key)
                                && key.field().alike(it.getValue(), value));
    }

    private boolean canHold(StateKey key, Object value) {
        StateField own = declared.find(key.field());
        return own != null && own.canHold(key.entry(), value);
    }

    private void expectEvents(List<Change> arrived) {
        for (int i = 0; events != null && i < arrived.size(); i++) {
            events.expect(arrived.get(i), false);
        }
    }

    private Change change(Act act, StateKey key, @Nullable Object value) {
        Change change = Change.set(contents, key, value);
        subject.narrator.note(this, act, version, List.of(change));
        subject.touch();
        return change;
    }

    private List<Change> takeStaged(Act act, Version next) {
        List<Change> changes = staged == null ? List.of() : staged;
        staged = null;
        subject.publications.replaced(this);
        subject.narrator.note(this, act, next, changes);
        subject.touch();
        return changes;
    }
}

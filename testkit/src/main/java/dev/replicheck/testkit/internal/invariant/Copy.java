package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.NO_SILENT_CHANGES;

import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.recording.CopyNote.Act;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One node's copy of one entity. A layer reports what happens to it here, and it tells the invariants that care, causes
 * before effects. When they hear of a change the copy has its new contents, and still its old version and role.
 */
public final class Copy {
    final Subject subject;

    /** The publication that it last applied or published, unless that is not known or it has been written since. */
    Publications.@Nullable Publication publication;

    private final String node;
    private final Map<StateKey, Object> contents = new HashMap<>(4);
    private final Supplier<Map<StateKey, Object>> liveContents;
    private @Nullable List<Change> staged;
    private @Nullable EventReplay events;
    private @Nullable Version version;
    private boolean authority;
    private boolean gone;
    private BooleanSupplier isShutOut = () -> false;

    Copy(Subject subject, String node, Supplier<Map<StateKey, Object>> liveContents) {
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
        subject.noLostWrites.gained(this, next);
        subject.looseValues.forget(this);
        contents.forEach(subject.looseValues::written);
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
        subject.noLostWrites.wrote(change);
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

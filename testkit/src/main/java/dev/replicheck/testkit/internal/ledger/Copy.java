package dev.replicheck.testkit.internal.ledger;

import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.recording.CopyNote.Act;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One node's copy of one entity. A layer reports what happens to it here. */
public final class Copy {
    private final Subject subject;
    private final String node;
    private final Map<Object, Object> contents = new HashMap<>(4);
    private @Nullable List<Change> staged;
    private final Supplier<Map<?, ?>> liveContents;
    private @Nullable Version version;
    private Publications.@Nullable Publication publication;
    private boolean authority;
    private boolean listens;
    private boolean gone;

    Copy(Subject subject, String node, Supplier<Map<?, ?>> liveContents) {
        this.liveContents = liveContents;
        this.subject = subject;
        this.node = node;
    }

    public Subject subject() {
        return subject;
    }

    public String node() {
        return node;
    }

    /** The live state, to be read only. */
    public Map<Object, Object> contents() {
        return contents;
    }

    public @Nullable Object get(Object key) {
        return contents.get(key);
    }

    /** The version that it last applied, published or gained authority at. */
    public @Nullable Version version() {
        return version;
    }

    /** The publication that it last applied or published, unless that is not known or it has been written since. */
    public Publications.@Nullable Publication publication() {
        return publication;
    }

    public boolean isAuthority() {
        return authority;
    }

    public boolean isGone() {
        return gone;
    }

    /** Whether each change must raise an event. */
    public boolean listens() {
        return listens;
    }

    /** From now on each change must raise an event. */
    public void startListening() {
        listens = true;
    }

    /** What the node really holds, read afresh. */
    public Map<?, ?> liveContents() {
        return liveContents.get();
    }

    /** Sets or removes a key, as part of the next {@link #applied} or {@link #gained}. */
    public void stage(Object key, @Nullable Object value) {
        Change change = Change.set(contents, key, value);
        if (!Change.same(change.from(), change.to())) {
            if (staged == null) {
                staged = new ArrayList<>(2);
            }
            staged.add(change);
        }
    }

    /** Stages whatever makes the contents equal a whole state. */
    public void stageAll(Map<?, ?> state) {
        Change.between(contents, state, key -> true).forEach(change -> stage(change.key(), change.to()));
    }

    /** Shows a copy that has no version yet in the timeline. */
    public void began() {
        subject.narrator().note(this, Act.BEGAN, null, staged == null ? List.of() : staged);
    }

    public void applied(Version next) {
        List<Change> changes = takeStaged();
        subject.narrator().note(this, Act.APPLIED, next, changes);
        for (Checker checker : subject.touch()) {
            checker.applied(this, next, changes);
        }
        version = next;
        publication = subject.publications().find(next);
    }

    public void gained(Version next) {
        List<Change> changes = takeStaged();
        subject.narrator().note(this, Act.GAINED, next, changes);
        for (Checker checker : subject.touch()) {
            checker.gained(this, next, changes);
        }
        subject.gained(next);
        version = next;
        publication = null;
        authority = true;
    }

    public void lost() {
        if (authority) {
            authority = false;
            subject.narrator().note(this, Act.LOST, version, List.of());
            subject.touch();
        }
    }

    public void wrote(Object key, @Nullable Object value) {
        Change change = write(key, value);
        for (Checker checker : subject.touch()) {
            checker.wrote(this, change);
        }
    }

    public void wroteSilently(Object key, @Nullable Object value) {
        Change change = write(key, value);
        for (Checker checker : subject.touch()) {
            checker.wroteSilently(this, change);
        }
    }

    /** A proxy changed a loose key, which belongs to no version. */
    public void sampled(Object key, @Nullable Object value) {
        Change change = change(Act.APPLIED, key, value);
        for (Checker checker : subject.touch()) {
            checker.sampled(this, change);
        }
    }

    public void published(Version next, Audiences audiences) {
        subject.published(next, audiences);
        subject.narrator().note(this, Act.PUBLISHED, next, List.of());
        for (Checker checker : subject.touch()) {
            checker.published(this, next);
        }
        version = next;
        publication = subject.publications().add(this, next, audiences);
    }

    public void raised(Object key, @Nullable Object from, @Nullable Object to) {
        Change event = new Change(key, from, to);
        for (Checker checker : subject.touch()) {
            checker.raised(this, event);
        }
    }

    public void saving(Version saved) {
        subject.narrator().remark(node, "save", "began to save", saved);
        for (Checker checker : subject.touch()) {
            checker.saving(this, saved);
        }
    }

    /** The node no longer holds the copy, for a reason that completes "dropped its copy". */
    public void dropped(String why) {
        if (!gone) {
            gone = true;
            authority = false;
            subject.narrator().dropped(this, why);
            subject.remove(this);
        }
    }

    private Change write(Object key, @Nullable Object value) {
        publication = null;
        subject.wrote(this, key);
        return change(Act.WROTE, key, value);
    }

    private Change change(Act act, Object key, @Nullable Object value) {
        Change change = Change.set(contents, key, value);
        subject.narrator().note(this, act, version, List.of(change));
        return change;
    }

    private List<Change> takeStaged() {
        List<Change> changes = staged == null ? List.of() : staged;
        staged = null;
        subject.publications().replaced(this);
        return changes;
    }
}

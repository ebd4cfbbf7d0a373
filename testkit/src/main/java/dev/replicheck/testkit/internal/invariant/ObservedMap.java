package dev.replicheck.testkit.internal.invariant;

import dev.replicheck.simnet.Host;
import dev.replicheck.testkit.check.CopyObserver;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.recording.CopyNote.Act;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One host's copy of a user's map. Once it is dropped, or its host has crashed, reports about it are ignored. But a
 * restarted host that goes on with it, and never makes another, would pass unchecked, so that fails the run.
 */
final class ObservedMap<K, V> implements CopyObserver<K, V> {
    private static final StateField ENTRIES = new StateField("entries", "", true, false, false);

    private final CheckedEntity checked;
    private final Host host;
    private final Copy copy;
    private final Map<K, V> live;
    /** Events of changes that have not been reported yet, as when a listener runs inside the put. */
    private final Deque<Change> early = new ArrayDeque<>(0);

    private boolean hasRaised;
    private boolean wasDropped;
    private boolean outlivedItsProcess;

    ObservedMap(CheckedEntity checked, Host host, Map<K, V> live) {
        this.checked = checked;
        this.host = host;
        this.live = live;
        copy = checked.newCopy(host.name(), KnownFields.ANY, this::readAll);
        stageAll();
        copy.note(Act.BEGAN, null, copy.stagedChanges());
    }

    @Override
    public void gained(Version version) {
        if (beginsChange()) {
            stageAll();
            copy.gained(version);
            passOnEvents();
        }
    }

    @Override
    public void lost() {
        copy.lost();
    }

    @Override
    public void wrote(K key) {
        if (beginsChange()) {
            copy.wrote(copy.contents.cell(frozenKey(key)), frozen(live.get(key)), true);
            passOnEvents();
        }
    }

    @Override
    public void published(Version version) {
        if (!copy.isGone()) {
            copy.published(version, Audiences.EVERYONE);
        }
    }

    @Override
    public void applied(Version version) {
        if (beginsChange()) {
            stageAll();
            copy.applied(version);
            passOnEvents();
        }
    }

    @Override
    public void applied(Version version, Collection<? extends K> keys) {
        if (beginsChange()) {
            for (K key : keys) {
                StateTable.Cell cell = copy.contents.cell(frozenKey(key));
                if (!Change.same(live.get(key), cell.value)) {
                    copy.stage(cell, frozen(live.get(key)));
                }
            }
            copy.applied(version);
            passOnEvents();
        }
    }

    @Override
    public void raised(K key, @Nullable V oldValue, @Nullable V newValue) {
        hasRaised = true;
        if (!copy.isGone()) {
            early.add(new Change(frozenKey(key), frozen(oldValue), frozen(newValue)));
            passOnEvents();
        }
    }

    @Override
    public void saving(Version version) {
        if (!copy.isGone()) {
            copy.saving(version);
        }
    }

    @Override
    public void saved(Version version) {
        checked.saved(copy.node(), version);
    }

    @Override
    public void dropped() {
        wasDropped = true;
        if (copy.isGone()) {
            return;
        }
        if (copy.isAuthority()) {
            checked.end();
        }
        copy.dropped("");
        if (checked.hasEnded() && checked.copies().isEmpty()) {
            checked.forget();
        }
    }

    /** Says whether the copy still counts. Events are expected of each change that follows a first event. */
    private boolean beginsChange() {
        if (hasRaised) {
            copy.startListening();
        }
        if (copy.isGone() && !outlivedItsProcess && !wasDropped && host.isUp() && !hasSuccessor()) {
            outlivedItsProcess = true;
            checked.checks.run.ending().lastCheck(this::requireSuccessor);
        }
        return !copy.isGone();
    }

    private boolean hasSuccessor() {
        return checked.copies.containsKey(host.name());
    }

    private void requireSuccessor() {
        if (!hasSuccessor() && !wasDropped && !checked.hasEnded()) {
            checked.checks.run.violate(
                    "an observer outlived its process",
                    host.name() + " reported changes of " + checked.name() + " to an observer from before its crash, so"
                            + " they were not checked. Call CopyObserver.of in the host's start-up function.",
                    null);
        }
    }

    private void passOnEvents() {
        for (Change event = early.peek(); event != null && isReported(event.key()); event = early.peek()) {
            copy.raised(copy.contents.cell(early.remove().key()), event.from(), event.to());
        }
    }

    private boolean isReported(StateKey key) {
        return Change.same(live.get(key.entry), copy.get(key));
    }

    private void stageAll() {
        copy.unreported().forEach(difference -> copy.stage(copy.contents.cell(difference.key()), difference.from()));
    }

    private void readAll() {
        live.forEach((key, value) -> copy.found(frozenKey(key), frozen(value)));
    }

    private StateKey frozenKey(@Nullable Object key) {
        if (key == null || key.getClass().isArray()) {
            throw new IllegalArgumentException(
                    "A key of " + checked.name() + " is " + (key == null ? "null" : "an array")
                            + ". Keys need a value-based equals: wrap it in a record or a string.");
        }
        return new StateKey(ENTRIES, key);
    }

    private static @Nullable Object frozen(@Nullable Object value) {
        return value instanceof byte[] bytes ? bytes.clone() : value;
    }
}

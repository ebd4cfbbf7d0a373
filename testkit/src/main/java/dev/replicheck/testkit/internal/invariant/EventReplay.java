package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.EVENT_REPLAY;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * I3 for one copy: a listener that applies each event to a map of its own ends every turn with what the copy holds.
 *
 * <p>That map is kept only as the keys in which it differs from the copy, so it is empty between turns.
 */
public final class EventReplay {
    /** Stands for the old value in an event that tells only the new one. */
    public record Untold() {}

    private final Copy copy;
    private final List<Change> silentUpdates = new ArrayList<>(0);

    /** The listener's value of each is the change's old one. */
    private final Map<StateKey, Change> differing = new LinkedHashMap<>(4);

    private final Runnable endOfTurn = this::endTurn;
    private boolean isInTurn;

    EventReplay(Copy copy) {
        this.copy = copy;
    }

    void expect(Change change, boolean written) {
        if (change.field().raisesEvents(written)) {
            differ(change);
        }
    }

    void wroteSilently(Change change) {
        if (differing.containsKey(change.key())) {
            silentUpdates.add(change);
        }
    }

    void raised(StateKey key, @Nullable Object told, @Nullable Object to) {
        Change pending = differing.remove(key);
        Object held = copy.get(key);
        Object known = pending == null ? held : pending.from();
        Object from = told instanceof Untold ? known : told;
        if (Change.same(from, to)) {
            report(new Change(key, from, to), "which is no change");
        } else if (!Change.same(from, known)) {
            report(new Change(key, from, to), "but its listeners last knew it as " + key.text(known));
        }
        Object replayed = afterSilentUpdates(key, to);
        if (!Change.same(replayed, held)) {
            differ(new Change(key, replayed, held));
        }
    }

    private void differ(Change change) {
        differing.putIfAbsent(change.key(), change);
        if (!isInTurn) {
            isInTurn = true;
            copy.subject.ledger.afterThisEvent(endOfTurn);
        }
    }

    /** Replays the silent updates that were made while the event that led to a value was still queued. */
    private @Nullable Object afterSilentUpdates(StateKey key, @Nullable Object value) {
        for (int i = 0; i < silentUpdates.size(); i++) {
            Change update = silentUpdates.get(i);
            if (update.key().equals(key) && Change.same(update.from(), value)) {
                return afterSilentUpdates(key, silentUpdates.remove(i).to());
            }
        }
        return value;
    }

    private void endTurn() {
        isInTurn = false;
        silentUpdates.clear();
        if (!differing.isEmpty()) {
            List<Change> missed = differing.values().stream()
                    .map(it -> new Change(it.key(), copy.get(it.key()), it.from()))
                    .filter(it -> !copy.isGone() && !Change.same(it.from(), it.to()))
                    .toList();
            differing.clear();
            String problem = "the events of " + copy.subject.name() + " on " + copy.node() + " do not rebuild it";
            copy.subject.reportAny(EVENT_REPLAY, copy.node(), missed, problem, "the events leave it");
        }
    }

    private void report(Change event, String flaw) {
        StateKey key = event.key();
        String problem = copy.node() + " raised a change of " + key + " in " + copy.subject.name() + " from "
                + key.text(event.from()) + " to " + key.text(event.to()) + ", " + flaw;
        copy.subject.report(EVENT_REPLAY, copy.node(), List.of(event), problem);
    }
}

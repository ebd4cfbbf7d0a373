package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.EVENT_REPLAY;

import dev.replicheck.testkit.internal.invariant.StateTable.Cell;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * I3 for one copy: a listener that applies each event to a map of its own ends every turn with what the copy holds.
 *
 * <p>That map is kept only where it differs from the copy, in the copy's own cells. Running this ends a turn.
 */
public final class EventReplay implements Runnable {
    /** Stands for the old value in an event that tells only the new one. */
    public static final Object UNTOLD = new Object();

    private final Copy copy;
    private @Nullable List<Change> silentUpdates;
    private int owed;
    private boolean isInTurn;

    EventReplay(Copy copy) {
        this.copy = copy;
    }

    /** Listeners know a key by this value, unless they are further behind. */
    void expect(Cell cell, @Nullable Object known) {
        if (!cell.owesEvent) {
            cell.owesEvent = true;
            cell.told = known;
            owed++;
        }
        if (!isInTurn) {
            isInTurn = true;
            copy.checked.checks.afterThisEvent(this);
        }
    }

    void wroteSilently(Cell cell, @Nullable Object before) {
        if (cell.owesEvent) {
            silentUpdates = silentUpdates == null ? new ArrayList<>() : silentUpdates;
            silentUpdates.add(new Change(cell.key, before, cell.value));
        }
    }

    void raised(Cell cell, @Nullable Object told, @Nullable Object to) {
        Object known = cell.owesEvent ? settle(cell) : cell.value;
        Object from = told == UNTOLD ? known : told;
        if (Change.same(from, to)) {
            report(new Change(cell.key, from, to), "which is no change");
        } else if (from != known && !Change.same(from, known)) {
            report(new Change(cell.key, from, to), "but its listeners last knew it as " + cell.key.text(known));
        }
        Object replayed = silentUpdates == null ? to : after(silentUpdates, cell.key, to);
        if (replayed != cell.value && !Change.same(replayed, cell.value)) {
            expect(cell, replayed);
        }
    }

    @Override
    public void run() {
        isInTurn = false;
        silentUpdates = null;
        if (owed == 0) {
            return;
        }
        List<Change> missed = new ArrayList<>();
        for (Cell cell : copy.contents.cells) {
            if (cell != null && cell.owesEvent) {
                Object known = settle(cell);
                if (!copy.isGone() && !Change.same(cell.value, known)) {
                    missed.add(new Change(cell.key, cell.value, known));
                }
            }
        }
        String problem = "the events of " + copy.checked.name() + " on " + copy.node() + " do not rebuild it";
        copy.checked.reportAny(EVENT_REPLAY, copy.node(), missed, problem, "the events leave it");
    }

    private @Nullable Object settle(Cell cell) {
        Object known = cell.told;
        cell.told = null;
        cell.owesEvent = false;
        owed--;
        return known;
    }

    /** Replays the silent updates that were made while the event that led to a value was still queued. */
    private static @Nullable Object after(List<Change> updates, StateKey key, @Nullable Object value) {
        for (int i = 0; i < updates.size(); i++) {
            if (updates.get(i).key().equals(key) && Change.same(updates.get(i).from(), value)) {
                return after(updates, key, updates.remove(i).to());
            }
        }
        return value;
    }

    private void report(Change event, String flaw) {
        StateKey key = event.key();
        String problem = copy.node() + " raised a change of " + key + " in " + copy.checked.name() + " from "
                + key.text(event.from()) + " to " + key.text(event.to()) + ", " + flaw;
        copy.checked.report(EVENT_REPLAY, copy.node(), List.of(event), problem);
    }
}

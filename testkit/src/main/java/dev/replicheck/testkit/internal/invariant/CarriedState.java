package dev.replicheck.testkit.internal.invariant;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an authority answers for beyond its contents: the values, and parts of values, that only other builds know. */
final class CarriedState {
    /** A value as it was last published, and what of it game code could read then. */
    private record Carried(Object whole, @Nullable Object shown) {}

    private final Copy copy;
    private final Map<StateKey, Carried> values = new HashMap<>();

    private CarriedState(Copy copy) {
        this.copy = copy;
    }

    /** What a copy must carry of the state that it takes over, or null if it shows all of that. */
    static @Nullable CarriedState of(Copy copy, StateTable state) {
        CarriedState carried = new CarriedState(copy);
        for (StateTable.Cell cell : state.cells) {
            Object value = cell == null ? null : cell.value;
            Object own = cell == null || value == null ? null : copy.get(cell.key);
            if (cell != null && value != null && !Change.same(own, value)) {
                StateField field = copy.declared.find(cell.key.field);
                if (field == null || !field.canHold(cell.key.entry, value) || cell.key.field.alike(own, value)) {
                    carried.values.put(cell.key, new Carried(value, own));
                }
            }
        }
        return carried.values.isEmpty() ? null : carried;
    }

    @Nullable
    Object stateOf(StateKey key) {
        Carried more = values.get(key);
        Object own = copy.get(key);
        if (more == null) {
            return own;
        } else if (Change.same(own, more.shown())) {
            return more.whole();
        }
        return (own == null || mayHaveMoved(key, own)) ? own : key.field.overwrite(more.whole(), own);
    }

    StateTable state() {
        StateTable state = new StateTable(copy.contents);
        values.keySet().forEach(key -> state.put(key, stateOf(key)));
        return state;
    }

    /** What is left to carry. Writes that cancel out within a tick leave it alone, and those that are published do not. */
    @Nullable
    CarriedState published() {
        CarriedState settled = new CarriedState(copy);
        for (StateKey key : values.keySet()) {
            Object whole = stateOf(key);
            if (whole != null && whole != copy.get(key)) {
                settled.values.put(key, new Carried(whole, copy.get(key)));
            }
        }
        return settled.values.isEmpty() ? null : settled;
    }

    /** A value that was under another key may have brought its own unknown parts, so those are not judged. */
    private boolean mayHaveMoved(StateKey key, Object value) {
        StateTable last = copy.checked.publications.last;
        return key.entry != null
                && (values.entrySet().stream()
                                .anyMatch(
                                        it -> isTwin(it.getKey(), it.getValue().whole(), key, value))
                        || last.keys().stream().anyMatch(other -> isTwin(other, last.get(other), key, value)));
    }

    private static boolean isTwin(StateKey other, @Nullable Object its, StateKey key, Object value) {
        return other.field.equals(key.field) && !other.equals(key) && key.field.alike(its, value);
    }
}

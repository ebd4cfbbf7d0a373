package dev.replicheck.testkit.internal.invariant;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class StateTableTest {
    private static final StateField FIELD = new StateField("field", "field", false, false, false);

    @Test
    void itHoldsWhatAHashMapHolds() {
        SplittableRandom random = new SplittableRandom(1);
        StateTable state = new StateTable();
        Map<StateKey, Object> model = new HashMap<>();
        for (int i = 0; i < 3_000; i++) {
            // Longs whose halves are swapped have one hash.
            StateKey key = new StateKey(FIELD, random.nextLong(20) << 32 | random.nextLong(20));
            Object value = random.nextBoolean() ? i : null;

            assertThat(state.put(key, value)).isEqualTo(value == null ? model.remove(key) : model.put(key, value));
        }

        assertThat(state.size).isEqualTo(model.size());
        assertThat(new StateTable(state).keys()).containsExactlyInAnyOrderElementsOf(model.keySet());
    }

    @Test
    void keysThatHaveGoneTakeNoRoom() {
        StateTable state = new StateTable();
        for (int i = 0; i < 10_000; i++) {
            state.put(new StateKey(FIELD, i), i);
            state.put(new StateKey(FIELD, i - 3), null);
        }

        assertThat(state.cells).hasSizeLessThanOrEqualTo(64);
    }
}

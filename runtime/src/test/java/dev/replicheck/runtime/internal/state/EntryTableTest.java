package dev.replicheck.runtime.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.internal.codec.Bytes;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class EntryTableTest {
    /** A positive number puts its key, and a negative one removes it. */
    @Property(seed = "1", tries = 300)
    void itHoldsWhatALinkedHashMapWouldInTheSameOrder(
            @ForAll @Size(max = 300) List<@IntRange(min = -60, max = 60) Integer> steps) {
        EntryTable<Integer, Integer> table = new EntryTable<>();
        Map<Integer, Entry<Integer, Integer>> model = new LinkedHashMap<>();
        for (int step : steps) {
            int key = Math.abs(step);
            Entry<Integer, Integer> present = table.get(identity(key));
            assertThat(present).isSameAs(model.get(key));
            if (step >= 0) {
                Entry<Integer, Integer> entry = new Entry<>(identity(key), key, step, Bytes.NONE);
                assertThat(table.put(entry)).isSameAs(model.put(key, entry));
            } else if (present != null) {
                table.remove(model.remove(key));
            }
        }
        assertThat(table.size()).isEqualTo(model.size());
        assertThat(table.inOrder()).containsExactlyElementsOf(model.values());
    }

    /** Bytes that differ only in length, on both sides of what a fingerprint holds; and texts whose hash codes collide. */
    private static Object identity(int key) {
        if (key >= 45) {
            return Integer.toBinaryString(key).replace("0", "Aa").replace("1", "BB");
        }
        byte[] bytes = new byte[key / 3 + (key == 0 ? 0 : 1)];
        Arrays.fill(bytes, (byte) (key % 3 - 1));
        return new Bytes(bytes);
    }
}

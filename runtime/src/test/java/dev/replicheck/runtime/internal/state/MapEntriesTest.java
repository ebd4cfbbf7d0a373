package dev.replicheck.runtime.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.internal.codec.TypeRef;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.codec.ValueTypes;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class MapEntriesTest {
    // A constructor may fill a map from a Map.of, whose order differs between JVMs.
    @Test
    void theOrderInWhichAConstructorWritesLeavesNoTrace() {
        assertThat(keysAfterWriting("ore", "ale", "gem")).isEqualTo(keysAfterWriting("gem", "ore", "ale"));
    }

    private static List<String> keysAfterWriting(String... keys) {
        MapEntries<String, String> entries = new MapEntries<>();
        for (String key : keys) {
            entries.put(entries.encode(key, "some"));
        }
        ValueType<Object> text = new ValueTypes().of(TypeRef.of(String.class));
        entries.useCodecs(text, text);
        return Arrays.stream(entries.all()).map(entry -> entry.key).toList();
    }
}

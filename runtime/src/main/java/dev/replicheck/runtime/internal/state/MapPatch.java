package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.wire.MapBody;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a body would change in a proxy's map: each key once, decoded, and none that stays as it is. */
record MapPatch<K, V>(List<Entry<K, V>> removals, List<Entry<K, V>> writes) {
    static <K, V> MapPatch<K, V> of(MapBody body, MapEntries<K, V> entries) {
        List<Entry<K, V>> removals = new ArrayList<>(0);
        List<Entry<K, V>> writes = new ArrayList<>(body.changes().size());
        for (MapBody.Change change : oncePerKey(body, entries)) {
            byte[] value = change.value();
            Entry<K, V> present = entries.withIdentity(change.key());
            if (value == null && present != null) {
                removals.add(present);
            } else if (value != null && (present == null || !Arrays.equals(value, present.valueBytes()))) {
                writes.add(entries.decode(change.key(), value));
            }
        }
        return new MapPatch<>(removals, writes);
    }

    /** Returns what a body leaves of each key that it concerns. */
    private static Collection<MapBody.Change> oncePerKey(MapBody body, MapEntries<?, ?> entries) {
        if (!body.whole() && body.changes().size() == 1) {
            return body.changes();
        }
        Map<Bytes, MapBody.Change> last = new LinkedHashMap<>(2 * body.changes().size());
        if (body.whole()) {
            entries.all().forEach(entry -> last.put(entry.keyBytes(), new MapBody.Change(entry.keyBytes(), null)));
        }
        body.changes().forEach(change -> last.put(change.key(), change));
        return last.values();
    }
}

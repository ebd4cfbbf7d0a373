package dev.replicheck.runtime.internal.wire;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The fingerprint of something that all nodes must agree on: a type, a chunk or a level.
 *
 * @param mapsHash covers the maps alone, which a client of protocol 20 does not get
 */
public record SchemaEntry(String name, int hash, int mapsHash) {
    /** Says how a peer's schema differs from ours, or returns null if it does not. */
    public static @Nullable String difference(List<SchemaEntry> ours, List<SchemaEntry> theirs, boolean withMaps) {

        Map<String, SchemaEntry> unmatched = new LinkedHashMap<>();
        for (SchemaEntry entry : theirs) {
            unmatched.put(entry.name, entry);
        }
        for (SchemaEntry own : ours) {
            SchemaEntry other = unmatched.remove(own.name);
            if (other == null) {
                return "it lacks " + own.name;
            }
            if (other.hash != own.hash || (withMaps && other.mapsHash != own.mapsHash)) {
                return "its " + own.name + " differs from the cluster's";
            }
        }
        return unmatched.isEmpty()
                ? null
                : "the cluster lacks " + unmatched.keySet().iterator().next();
    }
}

package dev.replicheck.runtime.internal.slice;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.document.Value;
import dev.replicheck.runtime.internal.settings.ComponentSchema;
import dev.replicheck.runtime.internal.settings.SettingMember;
import dev.replicheck.runtime.internal.slice.Definition.ComponentPatch;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * A component as it stands after some overrides. It does not know its entity's path, so instances share it until they
 * change it.
 *
 * @param scopes for each leaf, how many steps up from the entity the slice that set it is; its references start there
 * @param preventers for each leaf that can no longer be overridden, the slice that said so
 */
public record ExpandedComponent(
        ComponentSchema schema,
        Map<String, Value> values,
        Map<String, Integer> scopes,
        Map<String, String> preventers,
        Origin origin,
        long weight) {

    static ExpandedComponent blank(ComponentSchema schema, Origin origin) {
        return new ExpandedComponent(schema, Map.of(), Map.of(), Map.of(), origin, 1);
    }

    /** Returns this after {@code slice}'s patch, and tells {@code onPrevented} of each leaf that it may not set. */
    ExpandedComponent patched(ComponentPatch patch, String slice, int scope, Consumer<String> onPrevented) {
        Map<String, Value> newValues = new LinkedHashMap<>(values);
        Map<String, Integer> newScopes = new HashMap<>(scopes);
        Map<String, String> newPreventers = new HashMap<>(preventers);
        patch.values().forEach((leaf, value) -> {
            if (preventers.containsKey(leaf)) {
                onPrevented.accept(leaf);
            } else {
                // Last in the map, so that a record which this makes invalid is blamed on it.
                newValues.remove(leaf);
                newValues.put(leaf, value);
                newScopes.put(leaf, scope);
            }
        });
        patch.prevented().forEach(leaf -> newPreventers.putIfAbsent(leaf, slice));
        long newWeight =
                1 + newValues.values().stream().mapToLong(Value::weight).sum();
        return new ExpandedComponent(schema, newValues, newScopes, newPreventers, origin, newWeight);
    }

    /** Returns this with the values of the chosen settings alone. */
    ExpandedComponent only(Predicate<SettingMember> chosen) {
        Map<String, Value> kept = new LinkedHashMap<>(values);
        kept.keySet()
                .removeIf(leaf -> !chosen.test(schema.field(leaf, origin, "").setting()));
        return new ExpandedComponent(schema, kept, scopes, preventers, origin, weight);
    }

    /** Returns the prefix that makes a full path of a reference in {@code leaf}, for the entity at {@code path}. */
    String prefixOf(String leaf, String path) {
        int end = path.length();
        for (int steps = requireNonNull(scopes.get(leaf)); steps > 0; steps--) {
            end = path.lastIndexOf('/', end - 1);
        }
        return path.substring(0, end + 1);
    }
}

package dev.replicheck.runtime.internal.settings;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.settings.SettingType.RecordType;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A setting, or a member of a record within one. One that is not itself a record is a <em>leaf</em>: the unit that
 * files set and slices override.
 *
 * @param steps the members from the setting down to this
 */
public record FieldPath(String path, List<SettingMember> steps) {
    /** Returns whether {@code path} is {@code outer} or lies inside it. */
    public static boolean isWithin(String path, String outer) {
        return path.startsWith(outer) && (path.length() == outer.length() || path.charAt(outer.length()) == '.');
    }

    /** Returns all of a path but its last name, which is empty if it has only one. */
    public static String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('.')));
    }

    public static String last(String path) {
        return path.substring(path.lastIndexOf('.') + 1);
    }

    public SettingMember setting() {
        return steps.get(0);
    }

    public SettingMember member() {
        return steps.get(steps.size() - 1);
    }

    /** Returns the innermost description. */
    public String description() {
        return steps.stream()
                .map(SettingMember::description)
                .reduce("", (outer, inner) -> inner.isEmpty() ? outer : inner);
    }

    public @Nullable Object valueIn(Component component) {
        Object value = component;
        for (SettingMember step : steps) {
            value = value == null ? null : step.get(value);
        }
        return value;
    }

    List<FieldPath> children() {
        if (!(member().type() instanceof RecordType record)) {
            return List.of();
        }
        return record.members().stream()
                .map(child -> new FieldPath(
                        path + "." + child.name(),
                        Stream.concat(steps.stream(), Stream.of(child)).toList()))
                .toList();
    }
}

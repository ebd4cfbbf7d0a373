package dev.replicheck.runtime.edit;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.document.Value;
import dev.replicheck.runtime.internal.settings.FieldPath;
import dev.replicheck.runtime.internal.settings.Refs;
import dev.replicheck.runtime.internal.slice.Definition;
import dev.replicheck.runtime.internal.slice.Definition.Action;
import dev.replicheck.runtime.internal.slice.Definition.ComponentPatch;
import dev.replicheck.runtime.internal.slice.ExpandedComponent;
import dev.replicheck.runtime.internal.slice.ExpandedSlice;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out what one edit to one field makes of a definition. It is used once. */
final class FieldEdit {
    private final Editor editor;
    private final Definition definition;
    private final ExpandedSlice slice;
    private final String entity;
    private final String key;
    private final String owner;
    private final ExpandedComponent component;
    private final FieldPath field;
    private final List<String> leaves;
    private final ComponentPatch patch;
    private final Map<String, Value> values;
    private final Set<String> prevented;
    private final Set<String> forced;

    FieldEdit(Editor editor, Definition definition, String path) {
        int slash = path.lastIndexOf('/');
        int dot = path.indexOf('.', slash + 1);
        if (slash < 0 || dot < 0) {
            throw Origin.NONE.refuse(path, "expected a path such as 'hull/Health.max'");
        }
        this.editor = editor;
        this.definition = definition;
        this.slice = editor.expand(definition);
        this.entity = path.substring(0, slash);
        this.key = path.substring(slash + 1, dot);
        this.owner = path.substring(0, dot);
        this.component = slice.component(entity, key);
        this.field = component.schema().field(path.substring(dot + 1), Origin.NONE, owner);
        this.leaves = component.schema().leavesWithin(field);
        this.patch = definition.component(entity, key, component.schema());
        this.values = new LinkedHashMap<>(patch.values());
        this.prevented = new LinkedHashSet<>(patch.prevented());
        this.forced = new LinkedHashSet<>(patch.forced());
    }

    @Nullable
    Object value() {
        return field.valueIn(slice.preview(entity, key, component));
    }

    boolean isOverridden() {
        return isInherited() && leaves.stream().anyMatch(leaf -> values.containsKey(leaf) && preventer(leaf) == null);
    }

    Definition set(Object value) {
        Component current = slice.preview(entity, key, component);
        Map<String, Value> inherited = isInherited() ? inheritedValues() : Map.of();
        component.schema().edit(current, field, value, owner, slice.refs()).forEach((leaf, tree) -> {
            if (!forced.contains(leaf) && tree.equals(inherited.get(leaf))) {
                values.remove(leaf);
            } else {
                requireOverridable(leaf);
                values.put(leaf, tree);
            }
        });
        return result();
    }

    Definition revert() {
        leaves.forEach(values::remove);
        leaves.forEach(forced::remove);
        return result();
    }

    Definition force() {
        if (!isInherited()) {
            throw Origin.NONE.refuse(owner + "." + field.path(), "is not inherited, so there is nothing to override");
        }
        Map<String, Value> current = valuesIn(slice.preview(entity, key, component), slice.refs());
        for (String leaf : leaves) {
            requireOverridable(leaf);
            Value tree = current.get(leaf);
            if (tree == null) {
                throw Origin.NONE.refuse(owner + "." + leaf, "has no value to keep");
            }
            values.put(leaf, tree);
            forced.add(leaf);
        }
        return result();
    }

    Definition prevent() {
        prevented.addAll(leaves);
        return result();
    }

    Definition allow() {
        leaves.forEach(this::requireOverridable);
        leaves.forEach(prevented::remove);
        return result();
    }

    private Definition result() {
        ComponentPatch changed =
                new ComponentPatch(component.schema(), patch.action(), values, prevented, forced, patch.origin());
        Definition next = definition.withComponent(entity, key, changed);
        // A record that is partly defaults can be judged only on a real component.
        ExpandedSlice expanded = editor.expand(next);
        expanded.preview(entity, key, expanded.component(entity, key));
        return next;
    }

    private boolean isInherited() {
        return patch.action() == Action.CHANGE;
    }

    /** Returns what the field's leaves are in the base, with references as this slice would write them. */
    private Map<String, Value> inheritedValues() {
        String[] steps = entity.split("/", 2);
        String baseName = requireNonNull(definition.instances().get(steps[0])).slice();
        ExpandedSlice base = editor.expand(editor.definition(baseName, Origin.NONE));
        return valuesIn(base.preview(steps[1], key, base.component(steps[1], key)), base.refsSeenFrom(steps[0]));
    }

    private Map<String, Value> valuesIn(Component preview, Refs refs) {
        Map<String, Value> trees = new HashMap<>();
        for (String leaf : leaves) {
            FieldPath path = component.schema().field(leaf, Origin.NONE, owner);
            Object value = path.valueIn(preview);
            if (value != null) {
                trees.put(leaf, path.member().type().write(value, owner, refs));
            }
        }
        return trees;
    }

    private @Nullable String preventer(String leaf) {
        String preventer = component.preventers().get(leaf);
        return definition.name().equals(preventer) ? null : preventer;
    }

    private void requireOverridable(String leaf) {
        String preventer = preventer(leaf);
        if (preventer != null) {
            throw Origin.NONE.refuse(owner + "." + leaf, "the slice '" + preventer + "' prevents overriding it");
        }
    }
}

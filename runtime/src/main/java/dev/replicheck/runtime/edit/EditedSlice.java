package dev.replicheck.runtime.edit;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.settings.ComponentSchema;
import dev.replicheck.runtime.internal.slice.Definition;
import dev.replicheck.runtime.internal.slice.Definition.Action;
import dev.replicheck.runtime.internal.slice.Definition.ComponentPatch;
import dev.replicheck.runtime.internal.slice.Definition.EntityPatch;
import dev.replicheck.runtime.internal.slice.ExpandedSlice;
import dev.replicheck.runtime.internal.slice.SliceNames;
import dev.replicheck.runtime.reflect.FieldInfo;
import dev.replicheck.runtime.reflect.Settings;
import dev.replicheck.runtime.slice.Slice;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One slice in an {@link Editor}. A field's path is its entity's path, a slash, the component and the setting:
 * {@code leftGun/barrel/Gun.muzzle.x}. Editing what comes from another slice makes an override. Each edit is one step
 * of the history; an invalid one throws {@link dev.replicheck.runtime.reflect.InvalidDataException}.
 */
public final class EditedSlice {
    private final Editor editor;
    private final String name;

    EditedSlice(Editor editor, String name) {
        this.editor = editor;
        this.name = name;
    }

    /** Returns the slice as it is now. Later edits do not change what this returns. */
    public Slice snapshot() {
        return editor.expand(definition());
    }

    /** Returns an entity's settings that are not hidden, with their full paths. */
    public List<FieldInfo> fields(String entity) {
        ExpandedSlice slice = editor.expand(definition());
        List<FieldInfo> fields = new ArrayList<>();
        slice.components(entity).forEach((key, expanded) -> {
            for (FieldInfo field :
                    Settings.of(slice.preview(entity, key, expanded)).list()) {
                boolean allowed =
                        expanded.preventers().getOrDefault(field.path(), name).equals(name);
                fields.add(new FieldInfo(
                        entity + "/" + key + "." + field.path(),
                        field.type(),
                        field.value(),
                        field.description(),
                        field.editable() && allowed,
                        field.min(),
                        field.max()));
            }
        });
        return fields;
    }

    /** Returns a field's value. A reference holds its target's {@link Slice#staticId static id}. */
    public @Nullable Object get(String field) {
        return edit(field).value();
    }

    /** Returns whether this slice overrides a field or any part of it. */
    public boolean isOverridden(String field) {
        return edit(field).isOverridden();
    }

    /**
     * Sets a field. Scalars can be given as text, and references as paths. Setting the value that the field would
     * inherit removes the override, unless that is forced.
     */
    public void set(String field, Object value) {
        editor.commit("set " + field, edit(field).set(value));
    }

    /** Lets a field follow its base again, or its default if it is the slice's own. */
    public void revert(String field) {
        editor.commit("revert " + field, edit(field).revert());
    }

    /** Keeps an inherited field at its current value when the base changes, even while the two are equal. */
    public void forceOverride(String field) {
        editor.commit("force an override of " + field, edit(field).force());
    }

    /** Stops the slices built on this one from overriding a field, even by force. */
    public void preventOverride(String field) {
        editor.commit("prevent overrides of " + field, edit(field).prevent());
    }

    /** Lifts this slice's {@link #preventOverride}. */
    public void allowOverride(String field) {
        editor.commit("allow overrides of " + field, edit(field).allow());
    }

    /** Adds an entity without components. */
    public void addEntity(String entity) {
        if (definition().patches().containsKey(SliceNames.entity(entity, Origin.NONE))) {
            throw Origin.NONE.refuse(entity, "there is already an entity of this name");
        }
        editor.commit("add " + entity, definition().withEntity(entity, EntityPatch.EMPTY));
    }

    /** Removes an entity, the slice's own or inherited. Nothing may refer to it. */
    public void removeEntity(String entity) {
        editor.expand(definition()).components(entity);
        EntityPatch deletion = Definition.isOwn(entity) ? null : new EntityPatch(Map.of(), true, Origin.NONE);
        editor.commit("remove " + entity, definition().withEntity(entity, deletion));
    }

    /** Adds a component, and returns its path: {@code hull/Gun} for the first of a type, then {@code hull/Gun-2}. */
    public String addComponent(String entity, Class<? extends Component> type) {
        ComponentSchema schema = SliceNames.schemaOf(editor.types(), type, entity);
        Set<String> taken =
                new HashSet<>(editor.expand(definition()).components(entity).keySet());
        taken.addAll(definition().entity(entity).components().keySet());
        String key = SliceNames.freeKey(schema, taken::contains);
        ComponentPatch addition = ComponentPatch.of(schema, Action.ADD, Map.of());
        editor.commit("add " + entity + "/" + key, definition().withComponent(entity, key, addition));
        return entity + "/" + key;
    }

    /** Removes the component at a path such as {@code hull/Gun}. */
    public void removeComponent(String component) {
        int slash = component.lastIndexOf('/');
        if (slash < 0) {
            throw Origin.NONE.refuse(component, "expected a path such as 'hull/Gun'");
        }
        String entity = component.substring(0, slash);
        String key = component.substring(slash + 1);
        ComponentSchema schema =
                editor.expand(definition()).component(entity, key).schema();
        boolean own = definition().component(entity, key, schema).action() == Action.ADD;
        ComponentPatch removal = own ? null : ComponentPatch.of(schema, Action.REMOVE, Map.of());
        editor.commit("remove " + component, definition().withComponent(entity, key, removal));
    }

    /** Places the slice {@code base} in this one. Its entities' paths start with {@code instance} and a slash. */
    public void addInstance(String instance, String base) {
        if (definition().instances().containsKey(SliceNames.entity(instance, Origin.NONE))) {
            throw Origin.NONE.refuse(instance, "there is already an instance of this name");
        }
        editor.open(base);
        Definition.Instance placed = new Definition.Instance(SliceNames.slice(base, Origin.NONE), Origin.NONE);
        editor.commit("add " + instance, definition().withInstance(instance, placed));
    }

    /** Removes an instance with its overrides. */
    public void removeInstance(String instance) {
        Origin.NONE.lookUp("", "instance", instance, definition().instances());
        editor.commit("remove " + instance, definition().withInstance(instance, null));
    }

    private FieldEdit edit(String field) {
        return new FieldEdit(editor, definition(), field);
    }

    private Definition definition() {
        return editor.definition(name, Origin.NONE);
    }
}

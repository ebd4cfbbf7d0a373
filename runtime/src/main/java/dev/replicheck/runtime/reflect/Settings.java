package dev.replicheck.runtime.reflect;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.document.Value;
import dev.replicheck.runtime.internal.settings.ComponentSchema;
import dev.replicheck.runtime.internal.settings.FieldPath;
import dev.replicheck.runtime.internal.settings.Refs;
import dev.replicheck.runtime.internal.settings.SettingType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lists and edits the settings of any component, without knowing its class. */
public final class Settings {
    private final Component component;
    private final ComponentSchema schema;

    private Settings(Component component) {
        this.component = component;
        this.schema = ComponentSchema.of(component.getClass());
    }

    /** Returns the settings of {@code component}. */
    public static Settings of(Component component) {
        return new Settings(component);
    }

    /** Returns the values that are not hidden, a superclass's first and then by name. */
    public List<FieldInfo> list() {
        List<FieldInfo> fields = new ArrayList<>();
        for (FieldPath leaf : schema.leaves()) {
            Visibility visibility = schema.visibility(component, leaf);
            if (visibility != Visibility.HIDDEN) {
                SettingType type = leaf.member().type();
                fields.add(new FieldInfo(
                        leaf.path(),
                        type.javaType(),
                        leaf.valueIn(component),
                        leaf.description(),
                        visibility == Visibility.EDITABLE,
                        type.range().min(),
                        type.range().max()));
            }
        }
        return fields;
    }

    /** Returns the value at a path such as {@code speed} or {@code muzzle.x}. */
    public @Nullable Object get(String path) {
        return schema.field(path, Origin.NONE, schema.name()).valueIn(component);
    }

    /**
     * Sets the value at a path. A number, boolean, enum, UUID or duration can also be given as text.
     *
     * @throws InvalidDataException if the path is unknown or not editable, or the value invalid; nothing changes
     */
    public void set(String path, Object value) {
        FieldPath field = schema.field(path, Origin.NONE, schema.name());
        Map<String, Value> values = schema.edit(component, field, value, schema.name(), Refs.BY_ID);
        schema.apply(component, values, schema.name(), leaf -> Refs.BY_ID);
    }

    /** Checks every setting against its markup, and throws {@link InvalidDataException} for the first invalid one. */
    public void validate() {
        schema.capture(component, schema.name(), Refs.BY_ID, setting -> true);
    }
}

package dev.replicheck.runtime.internal.settings;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.reflect.InvalidDataException;
import dev.replicheck.runtime.reflect.Visibility;
import java.util.List;

/** Shows an entity's configuration to a person. */
public final class Descriptions {
    private Descriptions() {}

    /**
     * Returns a line for each component, such as {@code Gun damage=5 muzzle={"x": 0.0, "y": 0.0, "z": 1.0}}. Hidden
     * settings are left out, and so are replicated ones, which are state. No limit is checked.
     */
    public static List<String> of(Entity entity) {
        return entity.components().stream().map(Descriptions::line).toList();
    }

    private static String line(Component component) {
        ComponentSchema schema = ComponentSchema.of(component.getClass());
        StringBuilder line = new StringBuilder(schema.name());
        for (SettingMember setting : schema.settings()) {
            FieldPath field = schema.field(setting.name(), Origin.NONE, schema.name());
            if (setting.isPlain() && schema.visibility(component, field) != Visibility.HIDDEN) {
                line.append(' ').append(setting.name()).append('=').append(show(setting, component));
            }
        }
        return line.toString();
    }

    private static String show(SettingMember setting, Component component) {
        try {
            return setting.type()
                    .write(setting.get(component), setting.name(), Refs.BY_ID)
                    .toString();
        } catch (InvalidDataException unwritable) {
            return "(" + unwritable.reason() + ")";
        }
    }
}

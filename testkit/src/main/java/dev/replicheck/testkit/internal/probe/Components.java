package dev.replicheck.testkit.internal.probe;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.reflect.FieldInfo;
import dev.replicheck.runtime.reflect.Settings;
import java.util.Arrays;

/** Lists an entity's components with their reflected settings, for the timeline. */
final class Components {
    private Components() {}

    static String of(Entity entity) {
        StringBuilder text = new StringBuilder();
        for (Component component : entity.components()) {
            text.append(component.getClass().getSimpleName()).append('\n');
            for (FieldInfo field : Settings.of(component).list()) {
                Object value = field.value() instanceof byte[] bytes ? Arrays.toString(bytes) : field.value();
                text.append("  ").append(field.path()).append(" = ").append(value).append('\n');
            }
        }
        return text.toString().stripTrailing();
    }
}

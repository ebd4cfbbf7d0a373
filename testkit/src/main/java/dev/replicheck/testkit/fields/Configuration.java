package dev.replicheck.testkit.fields;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.document.Value;
import dev.replicheck.runtime.internal.settings.ComponentSchema;
import dev.replicheck.runtime.internal.settings.Refs;
import dev.replicheck.runtime.reflect.ComponentFactory;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A valid value for every setting of a component class. It is immutable, so a property can make as many components from
 * it as it needs, and a failure prints what was generated and not what the test made of it.
 *
 * @param <T> the component's class
 */
public final class Configuration<T extends Component> {
    private final Class<T> type;
    private final ComponentSchema schema;
    private final Map<String, Value> settings;

    Configuration(Class<T> type, Map<String, Value> settings) {
        this.type = type;
        this.schema = ComponentSchema.of(type);
        this.settings = settings;
    }

    /** Creates a component without arguments and configures it. */
    public T create() {
        return applyTo(type.cast(ComponentFactory.NO_ARGUMENTS.create(type)));
    }

    /** Sets every setting of {@code component}, and returns it. */
    public T applyTo(T component) {
        schema.apply(component, schema.parse(settings, schema.name(), Refs.BY_ID), schema.name(), leaf -> Refs.BY_ID);
        return component;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Configuration<?> that && type == that.type && settings.equals(that.settings);
    }

    @Override
    public int hashCode() {
        return settings.hashCode();
    }

    /** Returns the component as a JSON slice file would hold it. */
    @Override
    public String toString() {
        return "\"" + schema.name() + "\": " + Value.object(settings);
    }
}

package dev.replicheck.testkit.fields;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.settings.ComponentSchema;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** Generates configurations of a component that obey its ranges, lengths, validators and record constructors. */
public final class Configurations {
    private Configurations() {}

    /** Generates any valid configuration of {@code type}, with its entity references empty. */
    public static <T extends Component> Arbitrary<Configuration<T>> of(Class<T> type) {
        return of(type, List.of());
    }

    /** Generates any valid configuration of {@code type}, with each entity reference empty or one of {@code targets}. */
    public static <T extends Component> Arbitrary<Configuration<T>> of(Class<T> type, List<EntityId> targets) {
        ComponentSchema schema = ComponentSchema.of(type);
        if (schema.settings().isEmpty()) {
            return Arbitraries.just(new Configuration<>(type, Map.of()));
        }
        return new Values(targets).members(schema.settings()).map(settings -> new Configuration<>(type, settings));
    }
}

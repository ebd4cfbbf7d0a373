package dev.replicheck.runtime.reflect;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.settings.ComponentSchema;
import dev.replicheck.runtime.internal.settings.SavedNames;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The component classes that files may name, and how to create them. No other class is ever loaded. Immutable. */
public final class ComponentTypes {
    private final Map<String, Class<? extends Component>> byName;
    private final ComponentFactory factory;

    private ComponentTypes(Map<String, Class<? extends Component>> byName, ComponentFactory factory) {
        this.byName = byName;
        this.factory = factory;
    }

    /** Registers classes, as {@link #of(Collection)} does. */
    @SafeVarargs
    public static ComponentTypes of(Class<? extends Component>... types) {
        return of(Arrays.asList(types));
    }

    /**
     * Registers classes that are created without arguments.
     *
     * @throws IllegalArgumentException if a class's markup is wrong, or two classes have one name
     */
    public static ComponentTypes of(Collection<? extends Class<? extends Component>> types) {
        Map<String, Class<? extends Component>> byName = new TreeMap<>();
        for (Class<? extends Component> type : types) {
            ComponentSchema.of(type); // Refuses wrong markup.
            for (String name : SavedNames.checked(type)) {
                Class<?> other = byName.put(name, type);
                if (other != null && other != type) {
                    throw new IllegalArgumentException(other.getName() + " and " + type.getName()
                            + " are both saved as '" + name + "'; give one another name with @SavedAs");
                }
            }
        }
        return new ComponentTypes(byName, ComponentFactory.NO_ARGUMENTS);
    }

    /** Returns the same classes, created by {@code factory}. */
    public ComponentTypes createdBy(ComponentFactory factory) {
        return new ComponentTypes(byName, factory);
    }

    /** Returns how the classes are created. */
    public ComponentFactory factory() {
        return factory;
    }

    /** Returns the class that files call {@code name}, now or formerly. */
    public Optional<Class<? extends Component>> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** Returns the current names, sorted. */
    public List<String> names() {
        return byName.values().stream()
                .map(type -> ComponentSchema.of(type).name())
                .distinct()
                .sorted()
                .toList();
    }
}

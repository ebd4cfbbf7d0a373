package dev.replicheck.runtime.reflect;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.reflect.Instances;

/** Creates components with their defaults. */
@FunctionalInterface
public interface ComponentFactory {
    /** Calls a constructor that takes no arguments, of any visibility. */
    ComponentFactory NO_ARGUMENTS = type -> Instances.create(type);

    /** Returns a new {@code type} that belongs to no entity. */
    Component create(Class<? extends Component> type);
}

package dev.replicheck.runtime.reflect;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.codec.Constructors;

/** Creates components with their defaults. */
@FunctionalInterface
public interface ComponentFactory {
    /** Calls a constructor that takes no arguments, of any visibility. */
    ComponentFactory NO_ARGUMENTS = type -> Constructors.withoutArguments(type).get();

    /** Returns a new {@code type} that belongs to no entity. */
    Component create(Class<? extends Component> type);
}

package dev.replicheck.runtime.entity;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a component offers to the others on its entity, and asks of them. A service is named by a type. Every component
 * provides its own class and each of its supertypes without saying so.
 */
public final class Services {
    final Component component;
    final List<Class<?>> provided = new ArrayList<>();
    final List<Class<?>> required = new ArrayList<>();
    final List<Class<?>> dependent = new ArrayList<>();
    final List<Class<?>> incompatible = new ArrayList<>();
    boolean placed;

    Services(Component component) {
        this.component = component;
    }

    /** Offers a service that the component's class does not implement. */
    public Services provides(Class<?> service) {
        provided.add(service);
        return this;
    }

    /** Needs another component to provide {@code service}, and activates after all that do. */
    public Services requires(Class<?> service) {
        required.add(service);
        return this;
    }

    /** Activates after the components that provide {@code service}, if there are any. */
    public Services dependsOn(Class<?> service) {
        dependent.add(service);
        return this;
    }

    /** Refuses any other component that provides {@code service}. Naming its own service makes a component unique. */
    public Services incompatibleWith(Class<?> service) {
        incompatible.add(service);
        return this;
    }

    boolean offers(Class<?> service) {
        return service.isInstance(component) || provided.contains(service);
    }

    /** Returns the service for which this must activate after {@code other}, or null. */
    @Nullable
    Class<?> needFrom(Services other) {
        if (other == this || (required.isEmpty() && dependent.isEmpty())) {
            return null;
        }
        for (List<Class<?>> needs : List.of(required, dependent)) {
            for (Class<?> service : needs) {
                if (other.offers(service)) {
                    return service;
                }
            }
        }
        return null;
    }

    String componentName() {
        return component.getClass().getSimpleName();
    }
}

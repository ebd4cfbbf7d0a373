package dev.replicheck.runtime.entity;

import java.util.Arrays;

/**
 * What a component offers to the others on its entity, and asks of them. A service is named by a type. Every component
 * provides its own class and each of its supertypes without saying so.
 */
public final class Services {
    private static final Class<?>[] NONE = {};

    final Component component;
    Class<?>[] required = NONE;
    Class<?>[] awaited = NONE;
    Class<?>[] incompatible = NONE;
    boolean placed;
    private Class<?>[] provided = NONE;

    Services(Component component) {
        this.component = component;
    }

    /** Offers a service that the component's class does not implement. */
    public Services provides(Class<?> service) {
        provided = with(provided, service);
        return this;
    }

    /** Needs another component to provide {@code service}, and activates after all that do. */
    public Services requires(Class<?> service) {
        required = with(required, service);
        return dependsOn(service);
    }

    /** Activates after the components that provide {@code service}, if there are any. */
    public Services dependsOn(Class<?> service) {
        awaited = with(awaited, service);
        return this;
    }

    /** Refuses any other component that provides {@code service}. Naming its own service makes a component unique. */
    public Services incompatibleWith(Class<?> service) {
        incompatible = with(incompatible, service);
        return this;
    }

    boolean offers(Class<?> service) {
        return service.isInstance(component)
                || (provided.length > 0 && Arrays.asList(provided).contains(service));
    }

    boolean waitsFor(Services other) {
        for (Class<?> service : awaited) {
            if (other != this && other.offers(service)) {
                return true;
            }
        }
        return false;
    }

    String componentName() {
        return component.getClass().getSimpleName();
    }

    private static Class<?>[] with(Class<?>[] services, Class<?> added) {
        Class<?>[] more = Arrays.copyOf(services, services.length + 1);
        more[services.length] = added;
        return more;
    }
}

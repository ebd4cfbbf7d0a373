package dev.replicheck.runtime.entity;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.entity.EntityLifecycle;
import dev.replicheck.runtime.internal.entity.Failures;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A named list of components. It is active or inactive, and while it is active its components cannot change. */
public final class Entity {
    private final EntityId id;
    private final String name;
    // Replaced at each change.
    private Component[] components = {};
    private @Nullable List<Component> listed;
    // The components in the order of activation, of which so many are active.
    private Component[] order = components;
    private int started;
    // That of the one component that can have one, from its beforeActivation to its afterDeactivation.
    private @Nullable EntityLifecycle lifecycle;
    private @Nullable EntityContext context;
    private boolean activating;
    private boolean deactivationAsked;

    /** Creates an inactive entity without components. The name is for people, and need not be unique. */
    public Entity(EntityId id, String name) {
        if (id.value() == 0) {
            throw new IllegalArgumentException("The id 0 means no entity, so '" + name + "' cannot have it");
        }
        this.id = id;
        this.name = requireNonNull(name, "name");
    }

    /** Returns the id. */
    public EntityId id() {
        return id;
    }

    /** Returns the name. */
    public String name() {
        return name;
    }

    /** Appends a component that belongs to no entity yet, and returns this entity. */
    public Entity add(Component component) {
        return add(components.length, component);
    }

    /** Inserts a component that belongs to no entity yet, and returns this entity. */
    public Entity add(int index, Component component) {
        requireInactive("add", component);
        Objects.checkIndex(index, components.length + 1);
        component.joinEntity(this);
        Component[] more = new Component[components.length + 1];
        System.arraycopy(components, 0, more, 0, index);
        more[index] = component;
        System.arraycopy(components, index, more, index + 1, components.length - index);
        components = more;
        listed = null;
        return this;
    }

    /** Removes one of this entity's components. */
    public void remove(Component component) {
        requireInactive("remove", component);
        List<Component> changed = new ArrayList<>(components());
        if (!changed.removeIf(held -> held == component)) {
            throw new IllegalArgumentException(
                    "This " + component.getClass().getSimpleName() + " is not part of entity '" + name + "'");
        }
        component.leaveEntity();
        components = changed.toArray(new Component[0]);
        listed = null;
    }

    /** Returns the components in the order added, as an unchanging list. */
    public List<Component> components() {
        if (listed == null) {
            listed = List.of(components);
        }
        return listed;
    }

    /** Returns the first component that is a {@code type}. */
    public <T> Optional<T> find(Class<T> type) {
        for (Component component : components) {
            if (type.isInstance(component)) {
                return Optional.of(type.cast(component));
            }
        }
        return Optional.empty();
    }

    /** Returns the first component that is a {@code type}, and throws {@link IllegalArgumentException} if none is. */
    public <T> T get(Class<T> type) {
        for (Component component : components) {
            if (type.isInstance(component)) {
                return type.cast(component);
            }
        }
        throw new IllegalArgumentException("Entity '" + name + "' has no " + type.getSimpleName() + "; it has "
                + components().stream()
                        .map(component -> component.getClass().getSimpleName())
                        .toList());
    }

    /**
     * Checks the components' services without activating anything.
     *
     * @throws IllegalStateException for a missing service, a clash or a cycle, naming the components
     */
    public void checkServices() {
        ActivationOrder.of(name, components);
    }

    /**
     * Activates the components, providers first. If one throws, those before it are deactivated and the entity stays
     * inactive.
     *
     * @throws IllegalStateException if the entity is active, its id is taken, or {@link #checkServices} fails
     */
    public void activate(EntityContext context) {
        if (isActive()) {
            throw new IllegalStateException("Entity '" + name + "' is already active");
        }
        order = ActivationOrder.of(name, components);
        context.add(this);
        this.context = context;
        activating = true;
        deactivationAsked = false;
        Failures failures = new Failures();
        failures.run(() -> start(context));
        activating = false;
        if (failures.any()) {
            deactivationAsked = true;
            if (lifecycle != null) {
                lifecycle.activationFailed();
            }
            stop(failures);
        }
        failures.rethrow();
        if (deactivationAsked) {
            stop(failures);
            failures.rethrow();
        } else if (lifecycle != null) {
            lifecycle.afterActivation();
        }
    }

    /**
     * Deactivates the components in reverse order; all of them, even if one throws. It does nothing to an inactive
     * entity. Called while the entity is activating, it takes effect once every component is active; and on an
     * authority with durable calls under way, once they have ended.
     */
    public void deactivate() {
        if (!isActive() || deactivationAsked || (lifecycle != null && lifecycle.putsOffDeactivation())) {
            return;
        }
        deactivationAsked = true;
        if (!activating) {
            Failures failures = new Failures();
            if (lifecycle != null) {
                failures.run(lifecycle::beforeDeactivation);
            }
            stop(failures);
            failures.rethrow();
        }
    }

    /** Returns whether the entity is active. It is, inside its components' {@code activate} and {@code deactivate}. */
    public boolean isActive() {
        return context != null;
    }

    /** Returns the context in which the entity is active, and throws {@link IllegalStateException} if it is not. */
    public EntityContext context() {
        if (context == null) {
            throw new IllegalStateException("Entity '" + name + "' is not active");
        }
        return context;
    }

    @Override
    public String toString() {
        return name + id;
    }

    private void start(EntityContext context) {
        for (Component component : order) {
            EntityLifecycle found = EntityLifecycle.ACCESS.find(component);
            if (found != null) {
                found.beforeActivation(context);
                lifecycle = found;
            }
        }
        for (Component component : order) {
            component.activate();
            started++;
        }
    }

    private void stop(Failures failures) {
        while (started > 0) {
            Component component = order[--started];
            failures.run(component::deactivate);
            component.disconnectHandlers();
        }
        if (lifecycle != null) {
            Runnable last = lifecycle::afterDeactivation;
            lifecycle = null;
            failures.run(last);
        }
        // A component that threw half-way through activating may have connected too.
        for (Component component : components) {
            component.disconnectHandlers();
        }
        context().remove(this);
        context = null;
    }

    private void requireInactive(String verb, Component component) {
        if (isActive()) {
            throw new IllegalStateException("Cannot " + verb + " "
                    + component.getClass().getSimpleName() + " while entity '" + name + "' is active");
        }
    }
}

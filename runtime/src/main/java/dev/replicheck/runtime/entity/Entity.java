package dev.replicheck.runtime.entity;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.entity.EntityLifecycle;
import dev.replicheck.runtime.internal.entity.Failures;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A named list of components. It is active or inactive, and while it is active its components cannot change. */
public final class Entity {
    private final EntityId id;
    private final String name;
    private final List<Component> started = new ArrayList<>();
    private final List<EntityLifecycle> prepared = new ArrayList<>();
    private List<Component> components = List.of();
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
        return add(components.size(), component);
    }

    /** Inserts a component that belongs to no entity yet, and returns this entity. */
    public Entity add(int index, Component component) {
        requireInactive("add", component);
        List<Component> changed = new ArrayList<>(components);
        changed.add(index, component);
        component.joinEntity(this);
        components = List.copyOf(changed);
        return this;
    }

    /** Removes one of this entity's components. */
    public void remove(Component component) {
        requireInactive("remove", component);
        List<Component> changed = new ArrayList<>(components);
        if (!changed.removeIf(held -> held == component)) {
            throw new IllegalArgumentException(
                    "This " + component.getClass().getSimpleName() + " is not part of entity '" + name + "'");
        }
        component.leaveEntity();
        components = List.copyOf(changed);
    }

    /** Returns the components in the order added, as an unchanging list. */
    public List<Component> components() {
        return components;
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
        return find(type)
                .orElseThrow(() -> new IllegalArgumentException("Entity '" + name + "' has no " + type.getSimpleName()
                        + "; it has "
                        + components.stream()
                                .map(component -> component.getClass().getSimpleName())
                                .toList()));
    }

    /**
     * Checks the components' services without activating anything.
     *
     * @throws IllegalStateException for a missing service, a clash or a cycle, naming the components
     */
    public void checkServices() {
        ActivationOrder.of(this);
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
        List<Component> order = ActivationOrder.of(this);
        context.add(this);
        this.context = context;
        activating = true;
        deactivationAsked = false;
        Failures failures = new Failures();
        failures.run(() -> start(order, context));
        activating = false;
        if (failures.any()) {
            deactivationAsked = true;
            prepared.forEach(EntityLifecycle::activationFailed);
            stop(failures);
        }
        failures.rethrow();
        if (!deactivationAsked) {
            // One of these may deactivate the entity, which empties the list.
            for (int i = 0; i < prepared.size(); i++) {
                prepared.get(i).afterActivation();
            }
        } else {
            stop(failures);
            failures.rethrow();
        }
    }

    /**
     * Deactivates the components in reverse order; all of them, even if one throws. It does nothing to an inactive
     * entity. Called while the entity is activating, it takes effect once every component is active; and on an
     * authority with durable calls under way, once they have ended.
     */
    public void deactivate() {
        if (!isActive() || deactivationAsked || prepared.stream().anyMatch(EntityLifecycle::putsOffDeactivation)) {
            return;
        }
        deactivationAsked = true;
        if (!activating) {
            Failures failures = new Failures();
            prepared.forEach(lifecycle -> failures.run(lifecycle::beforeDeactivation));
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

    private void start(List<Component> order, EntityContext context) {
        for (Component component : order) {
            EntityLifecycle lifecycle = EntityLifecycle.ACCESS.find(component);
            if (lifecycle != null) {
                lifecycle.beforeActivation(context);
                prepared.add(lifecycle);
            }
        }
        for (Component component : order) {
            component.activate();
            started.add(component);
        }
    }

    private void stop(Failures failures) {
        while (!started.isEmpty()) {
            Component component = started.remove(started.size() - 1);
            failures.run(component::deactivate);
            component.disconnectHandlers();
        }
        while (!prepared.isEmpty()) {
            failures.run(prepared.remove(prepared.size() - 1)::afterDeactivation);
        }
        // A component that threw half-way through activating may have connected too.
        components.forEach(Component::disconnectHandlers);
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

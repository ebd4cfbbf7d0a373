package dev.replicheck.runtime.internal.entity;

import dev.replicheck.runtime.entity.EntityContext;
import dev.replicheck.runtime.internal.Accessor;

/** Lets a component act before and after all the components of its entity activate or deactivate. */
public interface EntityLifecycle {
    /** Leads from a component to its lifecycle, if it has one. */
    Accessor<EntityLifecycle> ACCESS = new Accessor<>();

    /** Runs after the services check, with the entity active and in its context. If it throws, nothing activates. */
    void beforeActivation(EntityContext context);

    /** Runs when a component has thrown, before those that did activate are deactivated again. */
    void activationFailed();

    /** Runs when every component is active. */
    void afterActivation();

    /** Returns true to keep the entity active for now, taking on the duty to deactivate it later. */
    boolean putsOffDeactivation();

    /** Runs while every component is still active. It is skipped if a component failed to activate. */
    void beforeDeactivation();

    /** Runs when no component is active, whenever {@link #beforeActivation} has returned: also after a failure. */
    void afterDeactivation();
}

package dev.replicheck.runtime.internal.entity;

import dev.replicheck.runtime.entity.EntityContext;

/** Lets a component act before and after all the components of its entity activate or deactivate. */
public interface EntityLifecycle {
    /** Runs after the services check, with the entity active and in its context. If it throws, nothing activates. */
    void beforeActivation(EntityContext context);

    /** Runs when a component has thrown, before those that did activate are deactivated again. */
    void activationFailed();

    /** Runs when every component is active. */
    void afterActivation();

    /** Runs while every component is still active. It is skipped if a component failed to activate. */
    void beforeDeactivation();

    /** Runs when no component is active, whenever {@link #beforeActivation} has returned: also after a failure. */
    void afterDeactivation();
}

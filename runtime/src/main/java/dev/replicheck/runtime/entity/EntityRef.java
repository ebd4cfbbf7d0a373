package dev.replicheck.runtime.entity;

import static java.util.Objects.requireNonNull;

/**
 * Points at a component of an entity, whether or not this node holds that entity. It can be replicated and saved.
 *
 * @param <T> the component's type
 */
public record EntityRef<T extends Component>(EntityId id) {
    /** Refuses a null id. */
    public EntityRef {
        requireNonNull(id, "id");
    }

    @Override
    public String toString() {
        return id.toString();
    }
}

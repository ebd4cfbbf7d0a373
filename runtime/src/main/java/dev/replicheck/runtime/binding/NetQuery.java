package dev.replicheck.runtime.binding;

import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.internal.state.Binding;

/** Questions about an entity's place on the network. */
public final class NetQuery {
    private NetQuery() {}

    /** Returns true on the primary while it can write, and for an entity that is not networked. */
    public static boolean isEntityAuthoritative(Entity entity) {
        return entity.find(NetBindingComponent.class)
                .map(binding -> Binding.of(binding).hasAuthority())
                .orElse(true);
    }
}

package dev.replicheck.runtime.binding;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.PendingSave;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Services;
import dev.replicheck.runtime.internal.entity.EntityLifecycle;
import dev.replicheck.runtime.internal.state.Binding;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Makes an entity replicate. Activating the entity on a worker creates its replica and attaches the chunk of each
 * {@link NetBindable} and {@link NetworkBehaviour}. Deactivating the primary removes the replica everywhere.
 */
public final class NetBindingComponent extends Component {
    static {
        EntityLifecycle.ACCESS.grant(NetBindingComponent.class, it -> it.core);
    }

    private final Binding core = new Binding(this);

    /** Creates the component. */
    public NetBindingComponent() {}

    /** Returns whether the entity has a replica now. */
    public boolean isBound() {
        return core.replica() != null;
    }

    /** Returns the player who owns the entity. Owning is not authority. */
    public Optional<String> owner() {
        return Optional.ofNullable(core.owner());
    }

    /** Gives the entity to a player, or to nobody. It is a write. */
    public void setOwner(@Nullable String player) {
        core.setOwner(player);
    }

    /** Returns the epoch of this copy's state: 1 at first, and one more each time that authority is granted anew. */
    public int epoch() {
        return core.version().epoch();
    }

    /** Returns the line of this copy's state: 1 at first, and higher after each restore. */
    public int line() {
        return core.version().line();
    }

    /**
     * Starts a save at the end of this tick, and returns the promise that every write so far becomes durable.
     *
     * @throws IllegalStateException if the entity is not persistent, or this copy is not its authority
     */
    public PendingSave whenSaved() {
        return core.whenSaved();
    }

    /**
     * Removes the replica everywhere, and leaves a working local entity here. A persistent entity is saved first,
     * and is restored from that save once this worker has gone. A keyed one stays saved until it is loaded.
     *
     * @throws IllegalStateException if this copy is not the authority, or has durable calls under way
     */
    public void relinquish() {
        core.relinquish();
    }

    @Override
    protected void declareServices(Services services) {
        services.incompatibleWith(NetBindingComponent.class);
    }
}

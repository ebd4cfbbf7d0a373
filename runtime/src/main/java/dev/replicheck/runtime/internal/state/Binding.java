package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.PendingSave;
import dev.replicheck.runtime.binding.NetBindable;
import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.EntityContext;
import dev.replicheck.runtime.internal.entity.EntityLifecycle;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.NameRule;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The core of a {@link NetBindingComponent}: it ties the life of a replica to the activation of its entity. */
public final class Binding implements EntityLifecycle {
    private final NetBindingComponent component;
    private @Nullable Replica replica;
    private @Nullable String ownerWhileUnbound;
    private EntityVersion lastVersion = EntityVersion.NONE;
    private boolean wasPrimaryAtEnd;
    private int despawnedBy;
    private boolean relinquished;

    public Binding(NetBindingComponent component) {
        this.component = component;
    }

    public static Binding of(NetBindingComponent component) {
        return (Binding) ACCESS.get(component);
    }

    /** Returns the replica, unless there is none or it is gone. */
    public @Nullable Replica replica() {
        return replica == null || replica.isGone() ? null : replica;
    }

    public boolean hasAuthority() {
        return replica == null || replica.canWrite();
    }

    /** Returns the incarnation of the worker that despawned the entity, which alone may bind it anew; or 0. */
    public int despawnedBy() {
        return replica == null ? despawnedBy : 0;
    }

    public boolean isRelinquished() {
        return relinquished;
    }

    public void setDespawnedBy(int incarnation) {
        despawnedBy = incarnation;
    }

    public EntityVersion version() {
        return replica == null ? lastVersion : replica.version();
    }

    public @Nullable String owner() {
        return replica == null ? ownerWhileUnbound : replica.owner();
    }

    public void setOwner(@Nullable String player) {
        if (player != null) {
            NameRule.requireValid(player);
        }
        if (replica == null) {
            ownerWhileUnbound = player;
        } else if (replica.mayWrite("the owner") && !Objects.equals(player, replica.owner())) {
            replica.published().beforeDisowning();
            replica.setOwner(player);
            replica.changed(true);
        }
        if (replica != null && replica.canWrite()) {
            replica.probe().wrote(CopyProbe.OWNER, null, player);
        }
    }

    public PendingSave whenSaved() {
        Replica primary = requirePrimary("wait for a save");
        if (!primary.isPersistent()) {
            throw new IllegalStateException(
                    "'" + primary.name() + "' has no PersistentEntity component, so it is never saved");
        }
        PendingSave save = requireNonNull(primary.authority()).whenSaved();
        primary.probe().promised(save);
        return save;
    }

    public void relinquish() {
        Replica primary = requirePrimary("be relinquished");
        if (primary.host.hasDurableCalls(primary)) {
            throw new IllegalStateException(
                    "'" + primary.name()
                            + "' cannot be relinquished while it has durable calls under way. Unloading it would wait for them");
        }
        wasPrimaryAtEnd = true;
        relinquished = true;
        primary.probe().reached(primary.isPersistent() ? CopyProbe.Stage.RELINQUISHING : CopyProbe.Stage.DESPAWNING);
        primary.end();
        unbind(primary, true);
    }

    @Override
    public void beforeActivation(EntityContext context) {
        ReplicaHost host =
                replica() == null ? context.findService(ReplicaHost.class).orElse(null) : null;
        if (host != null) {
            host.bind(component.entity());
        }
    }

    @Override
    public void activationFailed() {
        Replica live = replica();
        if (live != null) {
            live.host.activationFailed(live);
        }
    }

    @Override
    public void afterActivation() {
        if (replica != null) {
            replica.spawn();
        }
    }

    @Override
    public boolean putsOffDeactivation() {
        Replica live = replica();
        if (live == null || !live.canWrite() || !live.host.hasDurableCalls(live)) {
            return false;
        }
        if (!live.isDespawning()) {
            live.probe().reached(CopyProbe.Stage.DESPAWN_PUT_OFF);
            live.setDespawning(true);
            live.changedUnseen();
            live.onceSaved(() -> {});
        }
        return true;
    }

    @Override
    public void beforeDeactivation() {
        Replica live = replica();
        if (live == null) {
            return;
        }
        wasPrimaryAtEnd = live.canWrite();
        if (!wasPrimaryAtEnd) {
            // The entity cannot be kept active from here, so the copy goes and the node fetches a new one.
            live.mayWrite("its activation");
        }
        live.probe().reached(CopyProbe.Stage.DESPAWNING);
        live.end();
    }

    @Override
    public void afterDeactivation() {
        if (replica != null) {
            beforeDeactivation();
            unbind(replica, false);
        }
    }

    void attach(Replica made) {
        made.setOwner(ownerWhileUnbound);
        replica = made;
        wasPrimaryAtEnd = false;
        relinquished = false;
    }

    private void unbind(Replica gone, boolean staysActive) {
        // A proxy stays attached to its dead replica, so that it goes on refusing writes.
        if (wasPrimaryAtEnd) {
            gone.detach(staysActive);
            ownerWhileUnbound = gone.owner();
            lastVersion = gone.version();
            replica = null;
        }
        for (Component other : component.entity().components()) {
            if (other instanceof NetBindable bindable) {
                gone.host.guard(other.getClass().getSimpleName() + ".unbindFromNetwork", bindable::unbindFromNetwork);
            }
        }
    }

    private Replica requirePrimary(String what) {
        if (replica == null || !replica.canWrite()) {
            throw new IllegalStateException("'" + component.entity().name() + "' can " + what + " only on its authority"
                    + (replica == null
                            ? ", and it is not spawned"
                            : ", which " + replica.host.node().name() + " is not"));
        }
        return replica;
    }
}

package dev.replicheck.runtime;

import dev.replicheck.runtime.bus.AddressedBus;
import dev.replicheck.runtime.bus.BusAddress;
import dev.replicheck.runtime.bus.BusConnection;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.entity.Services;
import dev.replicheck.runtime.internal.entity.BusTable;
import dev.replicheck.runtime.internal.state.ReplicaHost;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.reflect.SavedAs;
import dev.replicheck.runtime.reflect.Setting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives an entity a replicated position, which decides its container and which clients see it. With a parent it keeps
 * an offset from that, on whichever workers the two are. A child whose parent is gone stays where it was.
 */
@SavedAs("Transform")
public final class TransformComponent extends NetworkBehaviour {
    /** The most ancestors that an entity can have. */
    public static final int MAX_DEPTH = 64;

    private static final AddressedBus<EntityId, Child> CHILDREN = AddressedBus.of(EntityId.class, Child.class);

    @Setting(description = "The offset from the parent, or the position in the world if there is no parent")
    @Persist(optional = true)
    private final NetworkVariable<Vec3> position = new NetworkVariable<>(Vec3.ZERO);

    @Setting(description = "The entity that this one follows")
    @Persist(optional = true)
    private final NetworkVariable<EntityRef<TransformComponent>> parent = new NetworkVariable<>(EntityRef.none());

    /** Where the authority last saw the parent, for the nodes that do not hold it. */
    @Persist(optional = true)
    private final NetworkVariable<Vec3> anchor = new NetworkVariable<>(Vec3.ZERO);

    private final List<Subscription> listening = new ArrayList<>();
    private @Nullable BusConnection following;
    private @Nullable Subscription parentInView;
    private @Nullable Subscription renewal;
    private @Nullable Vec3 announced;
    private boolean active;
    private boolean primary;

    /** Creates a transform at the origin. */
    public TransformComponent() {}

    /** Returns the position in the world. */
    public Vec3 position() {
        return parent.get().isNone() ? position.get() : origin().plus(position.get());
    }

    /** Returns the offset from the parent, or without one the position in the world. */
    public Vec3 localPosition() {
        return position.get();
    }

    /** Returns the entity that this one follows. */
    public Optional<EntityRef<TransformComponent>> parent() {
        return parent.get().isNone() ? Optional.empty() : Optional.of(parent.get());
    }

    /** Moves the entity to a position in the world. It is a write. */
    public void setPosition(Vec3 value) {
        setLocalPosition(parent.get().isNone() ? value : value.minus(origin()));
    }

    /** Sets the offset from the parent, or without one the position in the world. It is a write. */
    public void setLocalPosition(Vec3 value) {
        position.set(finite(value));
    }

    /**
     * Makes the entity follow another at an offset. It is a write.
     *
     * @throws IllegalArgumentException if this node can see that the entity would be its own ancestor, or too deep
     */
    public void setParent(EntityRef<TransformComponent> newParent, Vec3 offset) {
        if (newParent.isNone() || !endsAtARoot(newParent)) {
            throw new IllegalArgumentException(newParent + " cannot be a parent here: it must be an entity that is not"
                    + " this one or its descendant, with fewer than " + MAX_DEPTH + " ancestors");
        }
        TransformComponent held = find(newParent);
        // Until an absent parent arrives, the entity stays where it is.
        write(newParent, held == null ? position().minus(finite(offset)) : held.position(), finite(offset));
    }

    /** Stops following the parent, and stays in place. It is a write. */
    public void clearParent() {
        write(EntityRef.none(), Vec3.ZERO, position());
    }

    @Override
    protected void declareServices(Services services) {
        services.incompatibleWith(TransformComponent.class);
    }

    @Override
    protected void activate() {
        active = true;
        BiConsumer<Vec3, Vec3> moved = (before, after) -> update();
        listening.add(position.onChanged(moved));
        listening.add(anchor.onChanged(moved));
        listening.add(parent.onChanged((before, after) -> follow()));
        announced = position();
        follow();
        tellChildren();
    }

    @Override
    protected void deactivate() {
        active = false;
        listening.forEach(Subscription::cancel);
        listening.clear();
        tellChildren();
    }

    @Override
    protected void onGainedAuthority() {
        primary = true;
        follow();
    }

    @Override
    protected void onLostAuthority() {
        primary = false;
        keepParentInView();
        if (renewal != null) {
            renewal.cancel();
            renewal = null;
        }
    }

    /** Writes the three as one, so that listeners hear one move. */
    private void write(EntityRef<TransformComponent> newParent, Vec3 newAnchor, Vec3 offset) {
        boolean wasActive = active;
        active = false;
        try {
            parent.set(newParent);
            anchor.set(newAnchor);
            position.set(offset);
        } finally {
            active = wasActive;
        }
        follow();
    }

    private void follow() {
        if (!active) {
            return;
        }
        if (following != null) {
            following.disconnect();
        }
        following =
                parent.get().isNone() ? null : connect(CHILDREN, parent.get().id(), this::update);
        keepParentInView();
        update();
    }

    private void update() {
        if (!active) {
            return;
        }
        boolean isChild = !parent.get().isNone();
        if (isChild) {
            keepAnchor();
        }
        Vec3 now = isChild ? position() : position.get();
        if (active && !now.equals(announced)) {
            announced = now;
            if (anyoneListens()) {
                EntityId id = entity().id();
                BusAddress<TransformListener> listeners = buses().at(TransformListener.BUS, id);
                tellChildren();
                listeners.send(listener -> listener.onMoved(id, position()));
            }
        }
    }

    private void keepAnchor() {
        if (hasAuthority()) {
            anchor.set(origin());
        } else if (primary && renewal == null) {
            // The lease has lapsed, and timers wait for its renewal.
            renewal = node().after(Duration.ZERO, () -> {
                renewal = null;
                update();
            });
        }
    }

    /** The authority has to see its parent move, even in a container far away. */
    private void keepParentInView() {
        Subscription earlier = parentInView;
        parentInView = primary && !parent.get().isNone()
                ? entity().context()
                        .service(ReplicaHost.class)
                        .keepInView(parent.get().id())
                : null;
        if (earlier != null) {
            earlier.cancel();
        }
    }

    private void tellChildren() {
        if (anyoneListens()) {
            buses().at(CHILDREN, entity().id()).send(Child::parentChanged);
        }
    }

    private boolean anyoneListens() {
        return ((BusTable) buses()).handlerCount() > 0;
    }

    private Vec3 origin() {
        TransformComponent held = find(parent.get());
        return held != null && endsAtARoot(parent.get()) ? held.position() : anchor.get();
    }

    /** Two workers can each make the other's entity a parent. Such a ring stands still, and does not chase itself. */
    private boolean endsAtARoot(EntityRef<TransformComponent> first) {
        TransformComponent ancestor = find(first);
        for (int depth = 1; ancestor != null; depth++) {
            if (ancestor == this || depth > MAX_DEPTH) {
                return false;
            }
            ancestor = find(ancestor.parent.get());
        }
        return true;
    }

    private @Nullable TransformComponent find(EntityRef<TransformComponent> ref) {
        return !active
                ? null
                : entity().context()
                        .find(ref.id())
                        .flatMap(found -> found.find(TransformComponent.class))
                        .filter(transform -> transform.active)
                        .orElse(null);
    }

    private static Vec3 finite(Vec3 value) {
        if (!Float.isFinite(value.x()) || !Float.isFinite(value.y()) || !Float.isFinite(value.z())) {
            throw new IllegalArgumentException("A position must be finite, and " + value + " is not");
        }
        return value;
    }

    private interface Child {
        void parentChanged();
    }
}

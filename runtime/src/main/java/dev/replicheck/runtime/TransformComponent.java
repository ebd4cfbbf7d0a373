package dev.replicheck.runtime;

import dev.replicheck.runtime.entity.Services;
import dev.replicheck.runtime.math.Vec3;

/** Gives an entity a replicated position, which decides its container and which clients see it. */
public final class TransformComponent extends NetworkBehaviour {
    @Persist(optional = true)
    private final NetworkVariable<Vec3> position = new NetworkVariable<>(Vec3.ZERO);

    /** Creates a transform at the origin. */
    public TransformComponent() {}

    /** Returns the position in the world. */
    public Vec3 position() {
        return position.get();
    }

    /** Moves the entity. It is a write. */
    public void setPosition(Vec3 value) {
        if (!Float.isFinite(value.x()) || !Float.isFinite(value.y()) || !Float.isFinite(value.z())) {
            throw new IllegalArgumentException("A position must be finite, and " + value + " is not");
        }
        position.set(value);
    }

    @Override
    protected void declareServices(Services services) {
        services.incompatibleWith(TransformComponent.class);
    }
}

package dev.replicheck.specs.ships;

import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.binding.NetBindable;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.bus.BusConnection;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Services;
import dev.replicheck.runtime.entity.TickHandler;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.reflect.Range;
import dev.replicheck.runtime.reflect.Setting;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Moves a ship. It is on the tick bus only on the primary and only under way, so a ship at rest costs nothing. */
public final class Engine extends Component implements NetBindable {
    @Setting(description = "Units per second")
    @Range(min = 10, max = 200)
    private float speed = 40;

    private EngineChunk chunk = new EngineChunk();
    private @Nullable BusConnection ticking;

    /** Returns the top speed. */
    public float speed() {
        return speed;
    }

    /** Returns where the ship is going, unless it is at rest. */
    public Optional<Vec3> destination() {
        return chunk.underWay.get() ? Optional.of(chunk.destination.get()) : Optional.empty();
    }

    /** Returns how hard the engine works, from 0 to 1. */
    public float throttle() {
        return chunk.throttle.get();
    }

    @Override
    public ReplicaChunk getNetworkBinding() {
        chunk.onRoleChanged(this::tickIfNeeded);
        return chunk;
    }

    @Override
    public void setNetworkBinding(ReplicaChunk received) {
        chunk = (EngineChunk) received;
        chunk.onRoleChanged(this::tickIfNeeded);
    }

    @Override
    public void unbindFromNetwork() {
        chunk.onRoleChanged(() -> {});
    }

    @Override
    protected void declareServices(Services services) {
        services.requires(TransformComponent.class).incompatibleWith(Engine.class);
    }

    @Override
    protected void activate() {
        connect(Helm.BUS, entity().id(), this::steer);
    }

    private void steer(Vec3 destination) {
        // A client chose this, so it may be anything, and NaN fails the comparison too.
        if (destination.length() <= 4 * ShipGame.CONTAINER_SIZE) {
            chunk.destination.set(destination);
            chunk.underWay.set(true);
            tickIfNeeded();
        }
    }

    private void tickIfNeeded() {
        if (ticking != null) {
            ticking.disconnect();
        }
        ticking = chunk.isPrimary() && chunk.underWay.get() ? connect(TickHandler.BUS, this::sail) : null;
    }

    private void sail(long tick, Duration delta) {
        // A worker whose lease has lapsed keeps the ship, and may not move it until the renewal.
        if (!chunk.isPrimary()) {
            return;
        }
        TransformComponent transform = entity().get(TransformComponent.class);
        Vec3 remaining = chunk.destination.get().minus(transform.position());
        float step = speed * (delta.toNanos() / 1e9f);
        if (remaining.length() > step) {
            transform.setPosition(transform.position().plus(remaining.times(step / remaining.length())));
            chunk.throttle.set(Math.min(1, remaining.length() / speed));
        } else {
            transform.setPosition(chunk.destination.get());
            chunk.throttle.set(0f);
            chunk.underWay.set(false);
            tickIfNeeded();
        }
    }
}

package dev.replicheck.runtime.internal.entity;

import dev.replicheck.runtime.entity.EntityContext;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A node's context, which has the node's services and tells it when to tick. */
public final class NodeContext extends EntityContext {
    private final Function<Class<?>, ? extends @Nullable Object> services;
    private final BusTable buses = (BusTable) buses();

    /** {@code onTicksWanted} runs whenever {@link #wantsTicks} becomes true, and may run again while it is. */
    public NodeContext(Function<Class<?>, ? extends @Nullable Object> services, Runnable onTicksWanted) {
        this.services = services;
        buses.onActivity(() -> {
            if (wantsTicks()) {
                onTicksWanted.run();
            }
        });
    }

    @Override
    public <T> Optional<T> findService(Class<T> type) {
        return Optional.ofNullable(type.cast(services.apply(type)));
    }

    /** Returns the number of connected handlers, over all buses. */
    public int handlerCount() {
        return buses.handlerCount();
    }
}

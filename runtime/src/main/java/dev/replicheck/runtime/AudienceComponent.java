package dev.replicheck.runtime;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.entity.Services;
import dev.replicheck.runtime.internal.state.Chunk;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.runtime.reflect.Setting;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;

/**
 * Says which clients hold an entity. A client does if its player is in the entity's {@linkplain #audience audience}, and
 * in that of its {@linkplain #scope scope}, and if it is in {@linkplain Game.Builder#interest range}. Others are sent no
 * byte of it. {@link Spawn#visibleTo}, {@link Spawn#within} and {@link Spawn#atAnyDistance} add this component.
 *
 * <p>Each setter is a write, which is saved with a persistent entity. Only workers can read the results: on a client the
 * getters return their defaults.
 *
 * <p>A player whom a write shuts out gets nothing more of that tick, unless the entity has called a reliable RPC in it.
 * Then all that came before the write is published first, as a tick of its own.
 */
public final class AudienceComponent extends NetworkBehaviour {
    /** The most scopes that can lie around an entity. One that has more, or is in a ring, is shown to nobody. */
    public static final int MAX_DEPTH = 8;

    @Setting(description = "Which clients may hold the entity")
    @Persist(optional = true)
    @VisibleTo(Audience.WORKERS)
    private final NetworkVariable<Audience> audience = new NetworkVariable<>(Audience.EVERYONE);

    @Persist(optional = true)
    @VisibleTo(Audience.WORKERS)
    private final NetworkVariable<List<String>> players = new NetworkVariable<>(List.of());

    @Setting(description = "The entity whose audience a player must be in too")
    @Persist(optional = true)
    @VisibleTo(Audience.WORKERS)
    private final NetworkVariable<EntityRef<Component>> scope = new NetworkVariable<>(EntityRef.none());

    @Setting(description = "Whether clients hold the entity however far away it is")
    @Persist(optional = true)
    @VisibleTo(Audience.WORKERS)
    private final NetworkVariable<Boolean> anyDistance = new NetworkVariable<>(false);

    /** Creates a component that limits nothing. */
    public AudienceComponent() {}

    /** Returns who may hold the entity: at first, everyone. */
    public Audience audience() {
        return audience.get();
    }

    /** Sets who may hold the entity. Its owner is no exception: with {@code CHOSEN}, the owner must be chosen too. */
    public void setAudience(Audience next) {
        if (requireNonNull(next, "audience") != audience() && next != Audience.EVERYONE) {
            beforeShuttingOut();
        }
        audience.set(next);
    }

    /** Returns the chosen players, in the order of their names. They count while the audience is {@code CHOSEN}. */
    public List<String> players() {
        return List.copyOf(players.get());
    }

    /**
     * Makes the audience {@code CHOSEN}, and replaces the players in it. They need not be connected.
     *
     * @throws IllegalStateException for more than 1,024 players, or 64 KB of names
     */
    public void showTo(Collection<String> chosen) {
        List<String> next = Viewers.checked(chosen, "An entity").players();
        if (audience() != Audience.CHOSEN || !new HashSet<>(next).containsAll(players.get())) {
            beforeShuttingOut();
        }
        players.set(next);
        audience.trySet(Audience.CHOSEN);
    }

    /** Adds a player to the chosen ones, and like {@link #showTo} makes the audience {@code CHOSEN}. */
    public void add(String player) {
        List<String> next = new ArrayList<>(players.get());
        next.add(player);
        showTo(next);
    }

    /** Removes a player from the chosen ones, and like {@link #showTo} makes the audience {@code CHOSEN}. */
    public void remove(String player) {
        List<String> next = new ArrayList<>(players.get());
        next.remove(player);
        showTo(next);
    }

    /** Returns the entity that this one is within, such as a match. */
    public Optional<EntityRef<?>> scope() {
        return scope.get().isNone() ? Optional.empty() : Optional.of(scope.get());
    }

    /**
     * Puts the entity within another, or with {@link EntityRef#none} within none. Only players who may hold that one,
     * distance aside, may hold this one. While that one does not exist, nobody may.
     */
    public void setScope(EntityRef<?> next) {
        if (!next.isNone() && !next.id().equals(scope.get().id())) {
            beforeShuttingOut();
        }
        scope.set(new EntityRef<>(next.id()));
    }

    /** Returns whether clients hold the entity however far away it is. */
    public boolean isAtAnyDistance() {
        return anyDistance.get();
    }

    /** Sets whether clients hold the entity however far away it is. Its audience and scope still count. */
    public void setAtAnyDistance(boolean always) {
        anyDistance.set(always);
    }

    @Override
    protected void declareServices(Services services) {
        services.incompatibleWith(AudienceComponent.class);
    }

    private void beforeShuttingOut() {
        Replica replica = Chunk.of(this).replica();
        if (replica != null && replica.canWrite()) {
            replica.published().beforeShuttingOut();
        }
    }
}

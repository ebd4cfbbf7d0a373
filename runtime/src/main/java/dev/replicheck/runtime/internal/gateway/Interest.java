package dev.replicheck.runtime.internal.gateway;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.game.InterestRange;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.math.Vec3;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Which clients want which entities. With a range, it keeps entities in square cells so that only neighbours are compared. */
final class Interest {
    private final @Nullable InterestRange range;
    private final Set<CachedEntity> everywhere = new LinkedHashSet<>();
    private final Map<Long, Set<CachedEntity>> cells = new HashMap<>();
    private final Map<Long, Set<CachedEntity>> ownedCells = new HashMap<>();
    private final Map<String, Set<CachedEntity>> byOwner = new HashMap<>();

    Interest(@Nullable InterestRange range) {
        this.range = range;
    }

    boolean isLimited() {
        return range != null;
    }

    boolean isEverywhere(CachedEntity entity) {
        return range == null || entity.envelope().position() == null;
    }

    void add(CachedEntity entity) {
        Vec3 position = entity.envelope().position();
        String owner = entity.envelope().owner();
        if (position == null || range == null) {
            everywhere.add(entity);
            return;
        }
        long cell = cell(position, 0, 0);
        cells.computeIfAbsent(cell, absent -> new LinkedHashSet<>()).add(entity);
        if (owner != null) {
            ownedCells.computeIfAbsent(cell, absent -> new LinkedHashSet<>()).add(entity);
            byOwner.computeIfAbsent(owner, absent -> new LinkedHashSet<>()).add(entity);
        }
    }

    /** Removes an entity from where {@code envelope} put it. */
    void remove(CachedEntity entity, Envelope envelope) {
        Vec3 position = envelope.position();
        String owner = envelope.owner();
        if (position == null || range == null) {
            everywhere.remove(entity);
            return;
        }
        remove(cells, cell(position, 0, 0), entity);
        if (owner != null) {
            remove(ownedCells, cell(position, 0, 0), entity);
            remove(byOwner, owner, entity);
        }
    }

    boolean wants(String player, CachedEntity entity, boolean held) {
        Vec3 position = entity.envelope().position();
        if (range == null || position == null) {
            return true;
        }
        float reach = held ? range.leave() : range.enter();
        for (CachedEntity focus : byOwner.getOrDefault(player, Set.of())) {
            if (requireNonNull(focus.envelope().position()).distanceTo(position) <= reach) {
                return true;
            }
        }
        return false;
    }

    /** Returns the entities that every client holds. */
    Set<CachedEntity> everywhere() {
        return everywhere;
    }

    /** Visits the entities that may be within range of one that the player owns. */
    void forEachNear(String player, Consumer<CachedEntity> visitor) {
        for (CachedEntity focus : byOwner.getOrDefault(player, Set.of())) {
            forEachAround(cells, focus, visitor);
        }
    }

    /** Visits the players who own something that may be within range of the entity. */
    void forEachPlayerNear(CachedEntity entity, Consumer<String> visitor) {
        forEachAround(
                ownedCells,
                entity,
                focus -> visitor.accept(requireNonNull(focus.envelope().owner())));
    }

    private void forEachAround(
            Map<Long, Set<CachedEntity>> index, CachedEntity centre, Consumer<CachedEntity> visitor) {
        Vec3 position = requireNonNull(centre.envelope().position());
        for (int dx = -1; dx <= 1; dx++) {
            for (int dz = -1; dz <= 1; dz++) {
                index.getOrDefault(cell(position, dx, dz), Set.of()).forEach(visitor);
            }
        }
    }

    private long cell(Vec3 position, int dx, int dz) {
        double size = requireNonNull(range).enter();
        long column = (long) Math.floor(position.x() / size) + dx;
        long row = (long) Math.floor(position.z() / size) + dz;
        // Any mixing will do: two cells that share a key only cost a few more comparisons.
        return column * 0x9E3779B97F4A7C15L + row;
    }

    private static <K> void remove(Map<K, Set<CachedEntity>> index, K key, CachedEntity entity) {
        Set<CachedEntity> members = index.get(key);
        if (members != null && members.remove(entity) && members.isEmpty()) {
            index.remove(key);
        }
    }
}

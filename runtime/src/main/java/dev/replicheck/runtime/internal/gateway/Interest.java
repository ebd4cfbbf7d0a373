package dev.replicheck.runtime.internal.gateway;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.game.InterestRange;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.runtime.math.Vec3;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which players want which entities, indexed so that the work follows what a player can see and not the size of the world.
 *
 * <p>Entities with the same audience form a layer, and a player looks only at the layers that admit it; so a thousand
 * matches on one map cost each other nothing. Within a layer they are kept in square cells as wide as the range, and so
 * are the viewpoints, which are the entities that players own. Only neighbouring cells are compared, each pair once.
 */
final class Interest {
    // Any mixing will do: two cells that share a key only cost a few more comparisons.
    private static final long COLUMN = 0x9E3779B97F4A7C15L;
    // The cell of those for which distance does not count.
    private static final long ANYWHERE = Long.MIN_VALUE;
    // A cell's own comes first, since a viewpoint there most often settles the matter.
    private static final long[] NEIGHBOURS = {
        0, -1, 1, -COLUMN, COLUMN, -COLUMN - 1, -COLUMN + 1, COLUMN - 1, COLUMN + 1
    };

    /** The entities of one audience, by cell. */
    private static final class Layer {
        final Viewers admitted;
        final Map<Long, Set<CachedEntity>> cells = new HashMap<>();

        Layer(Viewers admitted) {
            this.admitted = admitted;
        }
    }

    /** Where an entity is filed. It is a viewpoint of {@code owner} in {@code viewCell} if it has both. */
    private record Place(
            Layer layer,
            @Nullable Long cell,
            @Nullable String owner,
            @Nullable Long viewCell) {
        long key() {
            return cell == null ? ANYWHERE : cell;
        }
    }

    private final @Nullable InterestRange range;
    private final Layer open = new Layer(Viewers.EVERYONE);
    private final Map<Viewers, Layer> layers = new HashMap<>();
    private final Map<String, Set<Layer>> layersOf = new HashMap<>();
    private final Map<CachedEntity, Place> places = new HashMap<>();
    private final Map<String, Map<Long, Viewpoints>> viewpoints = new HashMap<>();
    private final Map<Long, Set<String>> lookersIn = new HashMap<>();
    private boolean hasHadAudiences;

    Interest(@Nullable InterestRange range) {
        this.range = range;
    }

    boolean isLimited() {
        return range != null;
    }

    /** Returns whether any entity may ever have been kept from any player. */
    boolean hasHiddenAny() {
        return isLimited() || hasHadAudiences;
    }

    /** Returns who may hold an entity, as it was last filed. */
    Viewers admitted(CachedEntity entity) {
        return placeOf(entity).layer().admitted;
    }

    /** Files an entity under its present envelope, for an audience that is everyone or a list of players. */
    void put(CachedEntity entity, Viewers admitted) {
        Envelope envelope = entity.envelope();
        Vec3 position = range == null ? null : envelope.position();
        Long cell = position == null ? null : cellOf(position);
        Place old = places.get(entity);
        Layer layer = old != null && Objects.equals(old.layer().admitted, admitted) ? old.layer() : layerOf(admitted);
        Place place = new Place(layer, envelope.reach().anyDistance() ? null : cell, envelope.owner(), cell);
        places.put(entity, place);
        if (old == null || old.layer() != layer || old.key() != place.key()) {
            layer.cells
                    .computeIfAbsent(place.key(), absent -> new LinkedHashSet<>())
                    .add(entity);
            if (old != null) {
                leaveCell(entity, old);
            }
        }
        if (old != null && !(Objects.equals(old.owner(), place.owner()) && Objects.equals(old.viewCell(), cell))) {
            stopLooking(entity, old);
        }
        if (position != null && place.owner() != null) {
            startLooking(entity, place.owner(), position);
        }
    }

    void remove(CachedEntity entity) {
        Place place = requireNonNull(places.remove(entity));
        leaveCell(entity, place);
        stopLooking(entity, place);
    }

    /** Returns whether a player is to gain an entity, or if it is {@code held}, to keep it. */
    boolean wants(String player, CachedEntity entity, boolean held) {
        Place place = placeOf(entity);
        if (!place.layer().admitted.includes(player, null)) {
            return false;
        }
        Long cell = place.cell();
        if (range == null || cell == null || player.equals(place.owner())) {
            return true;
        }
        Vec3 position = requireNonNull(entity.envelope().position());
        Map<Long, Viewpoints> own = viewpoints.getOrDefault(player, Map.of());
        for (long step : NEIGHBOURS) {
            Viewpoints near = own.get(cell + step);
            if (near != null && near.see(position, held ? range.leave() : range.enter())) {
                return true;
            }
        }
        return false;
    }

    /** Returns the entities that a player may want, each once. */
    List<CachedEntity> candidatesFor(String player) {
        Set<Long> cells = new LinkedHashSet<>();
        cells.add(ANYWHERE);
        viewpoints.getOrDefault(player, Map.of()).forEach((cell, inCell) -> {
            inCell.tighten();
            for (long step : NEIGHBOURS) {
                cells.add(cell + step);
            }
        });
        List<Layer> visible = new ArrayList<>(List.of(open));
        visible.addAll(layersOf.getOrDefault(player, Set.of()));
        List<CachedEntity> candidates = new ArrayList<>();
        for (Layer layer : visible) {
            for (Long cell : cells) {
                candidates.addAll(layer.cells.getOrDefault(cell, Set.of()));
            }
        }
        return candidates;
    }

    /** Returns the players who may want an entity, some perhaps twice; or null if every player does. */
    @Nullable
    Collection<String> candidatesFor(CachedEntity entity) {
        Place place = placeOf(entity);
        List<String> admitted =
                place.layer() == open ? null : place.layer().admitted.players();
        Long cell = place.cell();
        if (cell == null) {
            return admitted;
        }
        List<String> near = new ArrayList<>();
        for (long step : NEIGHBOURS) {
            Set<String> lookers = lookersIn.getOrDefault(cell + step, Set.of());
            if (admitted != null && near.size() + lookers.size() > admitted.size()) {
                return admitted;
            }
            near.addAll(lookers);
        }
        return near;
    }

    private Place placeOf(CachedEntity entity) {
        return requireNonNull(places.get(entity));
    }

    private Layer layerOf(Viewers admitted) {
        if (admitted.scope() == Viewers.Scope.EVERYONE) {
            return open;
        }
        hasHadAudiences = true;
        return layers.computeIfAbsent(admitted, absent -> {
            Layer layer = new Layer(admitted);
            for (String player : admitted.players()) {
                layersOf.computeIfAbsent(player, first -> new LinkedHashSet<>()).add(layer);
            }
            return layer;
        });
    }

    private void leaveCell(CachedEntity entity, Place place) {
        Layer layer = place.layer();
        remove(layer.cells, place.key(), entity);
        if (layer.cells.isEmpty() && layer != open) {
            layers.remove(layer.admitted);
            layer.admitted.players().forEach(player -> remove(layersOf, player, layer));
        }
    }

    private void startLooking(CachedEntity entity, String owner, Vec3 position) {
        viewpoints
                .computeIfAbsent(owner, absent -> new LinkedHashMap<>())
                .computeIfAbsent(cellOf(position), cell -> {
                    lookersIn
                            .computeIfAbsent(cell, absent -> new LinkedHashSet<>())
                            .add(owner);
                    return new Viewpoints();
                })
                .put(entity, position);
    }

    private void stopLooking(CachedEntity entity, Place place) {
        String owner = place.owner();
        Long cell = place.viewCell();
        if (owner == null || cell == null) {
            return;
        }
        Map<Long, Viewpoints> own = requireNonNull(viewpoints.get(owner));
        if (requireNonNull(own.get(cell)).remove(entity)) {
            own.remove(cell);
            remove(lookersIn, cell, owner);
        }
        if (own.isEmpty()) {
            viewpoints.remove(owner);
        }
    }

    private long cellOf(Vec3 position) {
        double size = requireNonNull(range).leave();
        return (long) Math.floor(position.x() / size) * COLUMN + (long) Math.floor(position.z() / size);
    }

    private static <K, V> void remove(Map<K, Set<V>> index, K key, V member) {
        Set<V> members = index.get(key);
        if (members != null && members.remove(member) && members.isEmpty()) {
            index.remove(key);
        }
    }
}

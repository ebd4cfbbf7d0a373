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
 * are the viewpoints, which are the entities that players own. Only neighbouring cells are compared, and a cell exists
 * only while something is in it.
 */
final class Interest {
    // Any mixing will do: two cells that share a key only cost a few more comparisons.
    private static final long COLUMN = 0x9E3779B97F4A7C15L;
    // A cell's own comes first, since a viewpoint there most often settles the matter.
    private static final long[] NEIGHBOURS = {
        0, -1, 1, -COLUMN, COLUMN, -COLUMN - 1, -COLUMN + 1, COLUMN - 1, COLUMN + 1
    };

    /** A player who is connected, is in an audience or owns a viewpoint. */
    final class Player {
        private final String name;
        private final Set<Layer> layers = new LinkedHashSet<>();
        private final Map<Cell, Viewpoints> viewpoints = new LinkedHashMap<>();
        private @Nullable Feed feed;

        private Player(String name) {
            this.name = name;
            layers.add(open);
        }
    }

    /** The entities of one audience. That of everyone lists the players who are connected. */
    static final class Layer {
        final Viewers admitted;
        final Set<Player> players = new LinkedHashSet<>();
        int population;

        Layer(Viewers admitted) {
            this.admitted = admitted;
        }
    }

    static final class Cell {
        final long key;
        final Map<Layer, Set<CachedEntity>> entities = new HashMap<>();
        final Map<Player, Viewpoints> lookers = new LinkedHashMap<>();
        int population;
        long lastSearch;
        Cell @Nullable [] around;

        Cell(long key) {
            this.key = key;
        }
    }

    /**
     * Where an entity is filed.
     *
     * @param spot the cell that it stands in
     * @param cell the one that it is found in, which differs if it is seen from any distance
     * @param owner null unless it is a viewpoint
     */
    record Place(
            Layer layer, Cell spot, Cell cell, @Nullable Player owner) {}

    private final @Nullable InterestRange range;

    private final Layer open = new Layer(Viewers.EVERYONE);
    // For those to which distance does not matter.
    private final Cell anywhere = new Cell(0);
    private final Map<Viewers, Layer> layers = new HashMap<>();
    private final Map<Long, Cell> cells = new HashMap<>();
    private final Map<String, Player> players = new HashMap<>();
    private long searches;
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
        return requireNonNull(entity.place).layer.admitted;
    }

    Player player(String name) {
        return players.computeIfAbsent(name, Player::new);
    }

    void onAttached(Feed feed) {
        feed.viewer.feed = feed;
        open.players.remove(feed.viewer);
        open.players.add(feed.viewer);
    }

    void onDetached(Feed feed) {
        if (feed.viewer.feed == feed) {
            feed.viewer.feed = null;
            open.players.remove(feed.viewer);
            forgetIfIdle(feed.viewer);
        }
    }

    /** Files an entity under its present envelope, for an audience that is everyone or a list of players. */
    void put(CachedEntity entity, Viewers admitted) {
        Envelope envelope = entity.envelope();
        Vec3 position = range == null ? null : envelope.position();
        Cell spot = position == null ? anywhere : cellAt(keyOf(position));
        Player owner = position == null || envelope.owner() == null ? null : player(envelope.owner());
        Place old = entity.place;
        Layer layer = old != null && Objects.equals(old.layer.admitted, admitted) ? old.layer : layerOf(admitted);
        Place place = new Place(layer, spot, envelope.reach().anyDistance() ? anywhere : spot, owner);
        layer.population++;
        spot.population++;
        place.cell
                .entities
                .computeIfAbsent(layer, absent -> new LinkedHashSet<>())
                .add(entity);
        if (owner != null) {
            Viewpoints near = spot.lookers.computeIfAbsent(owner, absent -> new Viewpoints());
            owner.viewpoints.put(spot, near);
            near.add(entity);
        }
        moveTo(place, entity);
    }

    /** Hears that an entity's position has changed, and nothing else that it is filed by. */
    void onMoved(CachedEntity entity) {
        Place place = requireNonNull(entity.place);
        Vec3 position = entity.envelope().position();
        if (position == null || place.spot == anywhere || place.spot.key != keyOf(position)) {
            put(entity, place.layer.admitted);
        } else if (place.owner != null) {
            requireNonNull(place.spot.lookers.get(place.owner)).onMoved(position);
        }
    }

    void remove(CachedEntity entity) {
        moveTo(null, entity);
    }

    /** Returns the client that looks out from an entity, if one does. */
    @Nullable
    Feed lookerFrom(CachedEntity entity) {
        Player owner = requireNonNull(entity.place).owner;
        return owner == null ? null : owner.feed;
    }

    /** Returns whether a client is to gain an entity, or if it is {@code held}, to keep it. */
    boolean wants(Feed feed, CachedEntity entity, boolean held) {
        Place place = requireNonNull(entity.place);
        Player player = feed.viewer;
        if (place.layer != open && !player.layers.contains(place.layer)) {
            return false;
        }
        if (range == null || place.cell == anywhere || place.owner == player) {
            return true;
        }
        Vec3 position = requireNonNull(entity.envelope().position());
        for (Cell cell : around(place.cell)) {
            Viewpoints near = cell.lookers.get(player);
            if (near != null && near.see(position, held ? range.leave() : range.enter())) {
                return true;
            }
        }
        return false;
    }

    /** Returns the entities that a client wants and does not follow yet. */
    List<CachedEntity> gainsOf(Feed feed) {
        List<Cell> near = new ArrayList<>();
        near.add(anywhere);
        searches++;
        feed.viewer.viewpoints.forEach((spot, viewpoints) -> {
            viewpoints.tighten();
            for (Cell cell : around(spot)) {
                if (cell.lastSearch != searches) {
                    cell.lastSearch = searches;
                    near.add(cell);
                }
            }
        });
        List<CachedEntity> gains = new ArrayList<>();
        for (Layer layer : feed.viewer.layers) {
            for (int i = 0, count = near.size(); i < count; i++) {
                Set<CachedEntity> found = near.get(i).entities.get(layer);
                if (found != null) {
                    for (CachedEntity entity : found) {
                        if (isToGain(feed, entity)) {
                            gains.add(entity);
                        }
                    }
                }
            }
        }
        return gains;
    }

    /** Returns the clients that want an entity and do not follow it yet, some perhaps twice. */
    List<Feed> gainersOf(CachedEntity entity) {
        Place place = requireNonNull(entity.place);
        List<Feed> gainers = new ArrayList<>();
        if (place.cell == anywhere || (place.layer != open && lookersAround(place.cell) > place.layer.players.size())) {
            addGainers(place.layer.players, entity, gainers);
        } else {
            for (Cell cell : around(place.cell)) {
                addGainers(cell.lookers.keySet(), entity, gainers);
            }
        }
        return gainers;
    }

    private void addGainers(Collection<Player> candidates, CachedEntity entity, List<Feed> gainers) {
        for (Player player : candidates) {
            if (player.feed != null && isToGain(player.feed, entity)) {
                gainers.add(player.feed);
            }
        }
    }

    private boolean isToGain(Feed feed, CachedEntity entity) {
        return !feed.follows(entity) && wants(feed, entity, false);
    }

    private int lookersAround(Cell centre) {
        int lookers = 0;
        for (Cell cell : around(centre)) {
            lookers += cell.lookers.size();
        }
        return lookers;
    }

    /** Takes an entity out of whatever its old place has and the new one has not. */
    private void moveTo(@Nullable Place next, CachedEntity entity) {
        Place old = entity.place;
        entity.place = next;
        if (old == null) {
            return;
        }
        if (next == null || next.layer != old.layer || next.cell != old.cell) {
            old.cell.entities.computeIfPresent(
                    old.layer, (same, all) -> all.remove(entity) && all.isEmpty() ? null : all);
        }
        if (old.owner != null
                && (next == null || next.owner != old.owner || next.spot != old.spot)
                && requireNonNull(old.spot.lookers.get(old.owner)).remove(entity)) {
            old.spot.lookers.remove(old.owner);
            old.owner.viewpoints.remove(old.spot);
            forgetIfIdle(old.owner);
        }
        if (--old.spot.population == 0 && old.spot != anywhere) {
            cells.remove(old.spot.key);
            tellNeighbours(old.spot);
        }
        if (--old.layer.population == 0 && old.layer != open) {
            layers.remove(old.layer.admitted);
            for (Player player : old.layer.players) {
                player.layers.remove(old.layer);
                forgetIfIdle(player);
            }
        }
    }

    private void forgetIfIdle(Player player) {
        if (player.feed == null && player.layers.size() == 1 && player.viewpoints.isEmpty()) {
            players.remove(player.name);
        }
    }

    private Layer layerOf(Viewers admitted) {
        Layer layer = admitted.scope() == Viewers.Scope.EVERYONE ? open : layers.get(admitted);
        if (layer == null) {
            hasHadAudiences = true;
            layer = new Layer(admitted);
            layers.put(admitted, layer);
            for (String name : admitted.players()) {
                Player player = player(name);
                player.layers.add(layer);
                layer.players.add(player);
            }
        }
        return layer;
    }

    private Cell cellAt(long key) {
        Cell cell = cells.get(key);
        if (cell == null) {
            cell = new Cell(key);
            cells.put(key, cell);
            tellNeighbours(cell);
        }
        return cell;
    }

    /** Has the cells around one that has come or gone look for their neighbours again. */
    private void tellNeighbours(Cell changed) {
        for (Cell cell : around(changed)) {
            cell.around = null;
        }
    }

    /** Returns a cell and those of its neighbours that exist. */
    private Cell[] around(Cell centre) {
        if (centre.around == null) {
            List<Cell> found = new ArrayList<>();
            for (long step : NEIGHBOURS) {
                Cell cell = cells.get(centre.key + step);
                if (cell != null) {
                    found.add(cell);
                }
            }
            centre.around = found.toArray(new Cell[0]);
        }
        return centre.around;
    }

    private long keyOf(Vec3 position) {
        double size = requireNonNull(range).leave();
        return (long) Math.floor(position.x() / size) * COLUMN + (long) Math.floor(position.z() / size);
    }
}

package dev.replicheck.testkit.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.game.Grid;
import dev.replicheck.runtime.internal.game.InterestRange;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.testkit.check.Version;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which nodes should hold an entity: rules C1, V8 to V10 and A5, worked out from the game's settings and the entities'
 * positions and audiences.
 */
final class HoldingRules {
    /** Distances this close to a limit are not judged, since the runtime may round them the other way. */
    private static final double ROUNDING = 1e-4;

    private static final int MOST_SCOPES = 8;

    /** What is expected of a node. */
    enum Holding {
        MUST,
        MAY,
        /** It is too far away to be gained, and not far enough to be lost. */
        MAY_KEEP,
        MUST_NOT
    }

    private @Nullable InterestRange range;
    private @Nullable Grid grid;

    /** In a deploy, gateways may differ in their ranges for a time, and distances are then not judged. */
    private boolean isRangeInDispute;

    private final Map<String, List<EntityWatch>> everOwned = new HashMap<>();
    private boolean hasAudiences;

    HoldingRules(GameDefinition game) {
        range = game.interest();
        grid = game.grid();
    }

    /** Goes by the builds that the servers run now. */
    void follow(Collection<NodeWatch> nodes) {
        List<@Nullable InterestRange> ranges = new ArrayList<>();
        for (NodeWatch node : nodes) {
            if (node.gateway != null) {
                InterestRange own = requireNonNull(node.game).interest();
                range = ranges.isEmpty() || range == null ? own : range;
                if (!ranges.contains(own)) {
                    ranges.add(own);
                }
                isRangeInDispute = ranges.size() > 1;
            } else if (node.isWorker()) {
                grid = requireNonNull(node.game).grid();
            }
        }
    }

    boolean isLimited() {
        return range != null;
    }

    /** Whether some client may have reason to lack some entity. */
    boolean narrowsViews() {
        return range != null || hasAudiences;
    }

    void published(EntityWatch entity, @Nullable String owner) {
        hasAudiences |= entity.hasAudience;
        if (range != null && owner != null && entity.owners.add(owner)) {
            everOwned.computeIfAbsent(owner, unused -> new ArrayList<>()).add(entity);
        }
    }

    void forget(EntityWatch entity) {
        for (String owner : entity.owners) {
            everOwned.computeIfPresent(
                    owner, (unused, owned) -> owned.remove(entity) && owned.isEmpty() ? null : owned);
        }
        entity.owners.clear();
    }

    /**
     * What is expected of a player's client.
     *
     * @param gateway whose versions of the entities count, or null for the newest
     */
    Holding ofPlayer(String player, EntityWatch entity, @Nullable NodeWatch gateway) {
        if (range == null && !entity.hasAudience) {
            return Holding.MUST;
        }
        Version version = versionOf(entity, gateway);
        EntityWatch.Placing placing = version == null ? null : entity.placingAt(version);
        if (placing == null || !placing.admits(player)) {
            return placing == null ? Holding.MAY : Holding.MUST_NOT;
        }
        Holding allowed = placing.audience().scope() == null ? Holding.MUST : byScopes(player, entity, gateway);
        Vec3 position = placing.position();
        if (allowed != Holding.MUST
                || range == null
                || position == null
                || placing.audience().anyDistance()
                || player.equals(placing.fields().owner())) {
            return allowed;
        }
        if (isRangeInDispute) {
            return Holding.MAY;
        }
        double nearest = Double.POSITIVE_INFINITY;
        List<EntityWatch> owned = everOwned.getOrDefault(player, List.of());
        for (int i = owned.size() - 1; i >= 0; i--) {
            EntityWatch avatar = owned.get(i);
            Version at = versionOf(avatar, gateway);
            EntityWatch.Placing viewpoint = at == null ? null : avatar.placingAt(at);
            Vec3 from = viewpoint == null ? null : viewpoint.position();
            if (at != null && viewpoint == null) {
                return Holding.MAY;
            } else if (viewpoint != null
                    && from != null
                    && player.equals(viewpoint.fields().owner())) {
                double x = from.x() - position.x();
                double y = from.y() - position.y();
                double z = from.z() - position.z();
                nearest = Math.min(nearest, Math.sqrt(x * x + y * y + z * z));
            }
        }
        if (nearest <= range.enter() * (1 + ROUNDING)) {
            return nearest < range.enter() * (1 - ROUNDING) ? Holding.MUST : Holding.MAY;
        }
        return nearest > range.leave() * (1 + ROUNDING) ? Holding.MUST_NOT : Holding.MAY_KEEP;
    }

    /** What the scopes around an entity expect of a player's client, if nothing else counts. */
    static Holding byScopes(String player, EntityWatch entity, @Nullable NodeWatch gateway) {
        EntityWatch next = entity;
        for (int scopes = 0; scopes <= MOST_SCOPES; scopes++) {
            Version version = next == null ? null : versionOf(next, gateway);
            if (next == null || version == null) {
                return scopes == 0 ? Holding.MAY : Holding.MUST_NOT;
            }
            EntityWatch.Placing placing = next.placingAt(version);
            if (placing == null) {
                return Holding.MAY;
            } else if (scopes > 0 && !placing.admits(player)) {
                return Holding.MUST_NOT;
            }
            EntityId scope = placing.audience().scope();
            if (scope == null) {
                return Holding.MUST;
            }
            next = entity.cluster.entity(scope);
        }
        return Holding.MUST_NOT;
    }

    /** Null for an entity that is not there. */
    private static @Nullable Version versionOf(EntityWatch entity, @Nullable NodeWatch gateway) {
        if (gateway != null) {
            return gateway.cachedVersion(entity);
        }
        return entity.checked.copies().isEmpty() ? null : entity.checked.newest();
    }

    /** Whether the worker at this place among so many must hold a ghost. None is wrong to: game code can fetch any. */
    boolean isGhosted(@Nullable Vec3 position, int worker, int workers) {
        return grid == null
                || position == null
                || isWithin(grid, grid.ghostMargin() * (1 - ROUNDING), position, worker, workers);
    }

    boolean hasContainers() {
        return grid != null;
    }

    /** Whether that worker may stay the authority of an entity that no call has placed. */
    boolean mayHold(Vec3 position, int worker, int workers) {
        return grid == null
                || isWithin(grid, grid.handoverMargin() + grid.size() * ROUNDING, position, worker, workers);
    }

    private static boolean isWithin(Grid grid, double margin, Vec3 position, int worker, int workers) {
        long containers = (long) grid.columns() * grid.rows();
        long sharers = Math.min(workers, containers);
        for (long number = (worker * containers + sharers - 1) / sharers;
                number < containers && number * sharers / containers == worker;
                number++) {
            if (gap(position.x(), number % grid.columns(), grid.columns(), grid.size()) < margin
                    && gap(position.z(), number / grid.columns(), grid.rows(), grid.size()) < margin) {
                return true;
            }
        }
        return false;
    }

    /** How far a coordinate is from a row or column. The outermost ones reach out without end. */
    private static double gap(double coordinate, long cell, int cells, double size) {
        double below = cell == 0 ? 0 : cell * size - coordinate;
        double above = cell == cells - 1 ? 0 : coordinate - (cell + 1) * size;
        return Math.max(0, Math.max(below, above));
    }
}

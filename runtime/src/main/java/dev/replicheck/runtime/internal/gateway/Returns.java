package dev.replicheck.runtime.internal.gateway;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.StateMessage.Despawn;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Starts each client's view, and settles its {@link Claims}. An empty cache is no proof that an entity is gone, so those
 * that are not known here are asked after.
 *
 * <p>An entity is kept to a greater distance than it is gained at. A returning client keeps such an entity only if this
 * gateway remembers that it held it, since its own word must not widen its view.
 */
final class Returns {
    private static final int REMEMBERED_BEATS = 30;

    /** The entities that a client held when its connection ended, though it was too far away to gain them. */
    private record Fringe(Set<EntityId> ids, long expiry) {}

    private final Function<EntityId, @Nullable CachedEntity> entities;
    private final Interest interest;
    private final Audiences audiences;
    private final Views views;
    private final Consumer<EntityId> askAfter;
    private final Map<EntityId, Set<Feed>> doubters = new HashMap<>();
    private final Map<String, Fringe> fringes = new LinkedHashMap<>();
    private long beats;

    Returns(
            Function<EntityId, @Nullable CachedEntity> entities,
            Interest interest,
            Audiences audiences,
            Views views,
            Consumer<EntityId> askAfter) {
        this.entities = entities;
        this.interest = interest;
        this.audiences = audiences;
        this.views = views;
        this.askAfter = askAfter;
    }

    void onAttached(Feed feed, List<EntityId> claimed) {
        for (EntityId id : claimed) {
            feed.claims.add(id);
            CachedEntity entity = entities.apply(id);
            doubt(feed, entity == null ? id : audiences.unknownScopeOf(entity));
        }
        views.lookAround(feed);
        Fringe fringe = fringes.remove(feed.player());
        for (EntityId id : claimed) {
            CachedEntity entity = entities.apply(id);
            if (entity != null && feed.claims.contains(id) && mayKeep(feed, entity, fringe)) {
                feed.show(entity, List.of());
            }
        }
        settleIfSure(feed);
    }

    void onDetached(Feed feed) {
        for (EntityId id : feed.claims.doubts()) {
            doubters.computeIfPresent(id, (same, others) -> others.remove(feed) && others.isEmpty() ? null : others);
        }
        Set<EntityId> ids = new HashSet<>();
        for (Feed.Holding holding : feed.holdings()) {
            if (holding.entity.holders.containsKey(feed) && !interest.wants(feed.player(), holding.entity, false)) {
                ids.add(holding.entity.id());
            }
        }
        if (!ids.isEmpty()) {
            fringes.put(feed.player(), new Fringe(ids, beats + REMEMBERED_BEATS));
        }
    }

    /** Hears of an entity that was not known here. Those who want it have been shown it. */
    void onFound(CachedEntity entity) {
        for (Feed feed : takeDoubters(entity.id())) {
            doubt(feed, audiences.unknownScopeOf(entity));
            settleIfSure(feed);
        }
    }

    void onGone(EntityId id) {
        for (Feed feed : takeDoubters(id)) {
            if (feed.claims.take(id)) {
                feed.peer().send(new Despawn(id, EntityVersion.NONE));
            }
            settleIfSure(feed);
        }
    }

    void beat() {
        beats++;
        fringes.values().removeIf(fringe -> fringe.expiry() < beats);
    }

    private boolean mayKeep(Feed feed, CachedEntity entity, @Nullable Fringe fringe) {
        return fringe != null && fringe.ids().contains(entity.id()) && interest.wants(feed.player(), entity, true);
    }

    private void doubt(Feed feed, @Nullable EntityId id) {
        if (id != null && feed.claims.doubts().add(id)) {
            doubters.computeIfAbsent(id, absent -> new LinkedHashSet<>()).add(feed);
            askAfter.accept(id);
        }
    }

    private Set<Feed> takeDoubters(EntityId id) {
        Set<Feed> feeds = doubters.remove(id);
        if (feeds == null) {
            return Set.of();
        }
        feeds.forEach(feed -> feed.claims.doubts().remove(id));
        return feeds;
    }

    private void settleIfSure(Feed feed) {
        if (feed.claims.canSettle()) {
            // The last entity to be found may have widened the view, and the review of that is still to come.
            views.lookAround(feed);
            for (EntityId id : feed.claims.settle()) {
                feed.peer().send(new Despawn(id, entities.apply(id) == null ? EntityVersion.NONE : Views.OUT_OF_VIEW));
            }
            feed.completeView();
        }
    }
}

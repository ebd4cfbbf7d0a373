package dev.replicheck.runtime.internal.gateway;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.node.Alarm;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.StateMessage.Despawn;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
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
 * <p>A client can claim any id, and keyed ids follow from names. So it must not learn whether a claimed entity is gone or only
 * hidden from it: both get the same despawn, at the same time. Claims are examined in batches on a timer, which hides the
 * time that the asking takes, and keeps a flood of them from reaching the coordinator.
 *
 * <p>An entity is kept to a greater distance than it is gained at. A returning client keeps such an entity only if this
 * gateway remembers having sent it, since its own word must not widen its view.
 */
final class ViewStarter {
    private static final int REMEMBERED_BEATS = 30;
    private static final int CLAIMS_IN_A_BATCH = 256;
    private static final long BATCH_NANOS = Duration.ofMillis(100).toNanos();

    /**
     * The entities that a client said in its hello that it holds, and has been told nothing about since. A claim earns
     * nothing: the entity is sent only if it would have been anyway. All that a claim decides is whether a despawn is due.
     *
     * <p>That despawn waits while anything is in doubt, since an entity that this gateway has yet to hear of may be the
     * one that the player looks out from, or the scope of others.
     */
    static final class Claims {
        final Set<EntityId> open = new LinkedHashSet<>();
        // The entities of which it is not known here whether they exist.
        private final Set<EntityId> doubts = new LinkedHashSet<>();
        private Iterator<EntityId> unexamined = Collections.emptyIterator();
        private @Nullable Alarm nextBatch;
    }

    /** The entities that a client held when its connection ended, though it was too far away to gain them. */
    private record Fringe(Set<EntityId> ids, long expiry) {}

    private final NodeLoop loop;
    private final Function<EntityId, @Nullable CachedEntity> entities;
    private final Interest interest;
    private final Audiences audiences;
    private final Views views;
    private final Consumer<EntityId> askAfter;
    private final Map<EntityId, Set<Feed>> doubters = new HashMap<>();
    private final Map<String, Fringe> fringes = new LinkedHashMap<>();

    private long beats;

    ViewStarter(
            NodeLoop loop,
            Function<EntityId, @Nullable CachedEntity> entities,
            Interest interest,
            Audiences audiences,
            Views views,
            Consumer<EntityId> askAfter) {
        this.loop = loop;
        this.entities = entities;
        this.interest = interest;
        this.audiences = audiences;
        this.views = views;
        this.askAfter = askAfter;
    }

    void onAttached(Feed feed, List<EntityId> claimed) {
        feed.claims.open.addAll(claimed);
        feed.claims.unexamined = claimed.iterator();
        views.lookAround(feed);
        Fringe fringe = fringes.remove(feed.player);
        for (EntityId id : claimed) {
            CachedEntity entity = entities.apply(id);
            if (entity != null && feed.claims.open.contains(id) && mayKeep(feed, entity, fringe)) {
                feed.show(entity, List.of());
            }
        }
        examine(feed);
    }

    void onDetached(Feed feed) {
        if (feed.claims.nextBatch != null) {
            feed.claims.nextBatch.cancel();
        }
        for (EntityId id : feed.claims.doubts) {
            doubters.computeIfPresent(id, (same, others) -> others.remove(feed) && others.isEmpty() ? null : others);
        }
        Set<EntityId> ids = new HashSet<>();
        for (Feed.Holding holding : feed.holdings()) {
            if (holding.isFollowed && holding.wasSent() && !interest.wants(feed, holding.entity, false)) {
                ids.add(holding.entity.id());
            }
        }
        if (!ids.isEmpty()) {
            fringes.put(feed.player, new Fringe(ids, beats + REMEMBERED_BEATS));
        }
    }

    /** Hears of an entity that was not known here. Those who want it have been shown it. */
    void onFound(CachedEntity entity) {
        for (Feed feed : takeDoubters(entity.id())) {
            doubt(feed, audiences.unknownScopeOf(entity));
        }
    }

    void onGone(EntityId id) {
        takeDoubters(id);
    }

    void beat() {
        beats++;
        fringes.values().removeIf(fringe -> fringe.expiry() < beats);
    }

    private boolean mayKeep(Feed feed, CachedEntity entity, @Nullable Fringe fringe) {
        return fringe != null && fringe.ids().contains(entity.id()) && interest.wants(feed, entity, true);
    }

    private void doubt(Feed feed, @Nullable EntityId id) {
        if (id != null && feed.claims.doubts.add(id)) {
            doubters.computeIfAbsent(id, absent -> new LinkedHashSet<>()).add(feed);
            askAfter.accept(id);
        }
    }

    private Set<Feed> takeDoubters(EntityId id) {
        Set<Feed> feeds = doubters.remove(id);
        if (feeds == null) {
            return Set.of();
        }
        feeds.forEach(feed -> feed.claims.doubts.remove(id));
        return feeds;
    }

    private void examine(Feed feed) {
        Claims claims = feed.claims;
        int examined = 0;
        while (examined < CLAIMS_IN_A_BATCH && claims.unexamined.hasNext()) {
            EntityId id = claims.unexamined.next();
            if (claims.open.contains(id)) {
                examined++;
                CachedEntity entity = entities.apply(id);
                doubt(feed, entity == null ? id : audiences.unknownScopeOf(entity));
            }
        }
        if (examined == 0 && claims.doubts.isEmpty()) {
            settle(feed);
        } else {
            claims.nextBatch = new Alarm(loop, () -> examine(feed));
            claims.nextBatch.set(BATCH_NANOS);
        }
    }

    private void settle(Feed feed) {
        // The last entity to be found may have widened the view, and the review of that is still to come.
        views.lookAround(feed);
        for (EntityId id : feed.claims.open) {
            // Told that it is gone, a client will not take it from a gateway that lags. Where all is public, that is no
            // secret.
            boolean saysGone = entities.apply(id) == null && !interest.hasHiddenAny();
            feed.peer.send(new Despawn(id, saysGone ? EntityVersion.NONE : Views.OUT_OF_VIEW));
        }
        feed.claims.open.clear();
        feed.completeView();
    }
}

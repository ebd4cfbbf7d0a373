package dev.replicheck.runtime.internal.gateway;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.node.Alarm;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.RpcEvent;
import dev.replicheck.runtime.internal.wire.Viewers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each client's view right as entities come, move, change hands and go.
 *
 * <p>What concerns one entity is done at once: its step goes to those who held it before, and whoever gains it by that step
 * gets it whole, with the step's RPCs. A player who is shut out of its audience gets nothing more from that instant.
 *
 * <p>The rest waits for a review, half a tick later, by when the whole of a worker's tick has normally arrived. Despawns
 * wait, so that they follow the tick's writes, RPCs and outcomes. So does looking around from a viewpoint that has moved,
 * which a player with a thousand units thus does once and not a thousand times.
 */
final class Views {
    private static final long NO_EVENTS = Long.MAX_VALUE;
    private static final Feed.Holding[] NO_HOLDINGS = {};

    /** The floor of a despawn that is to tell the client nothing about the entity. */
    static final EntityVersion OUT_OF_VIEW = new EntityVersion(0, 0, 1);

    private final NodeLoop loop;
    private final Map<String, Feed> feeds;
    private final Interest interest;
    private final Audiences audiences;
    private final long reviewDelayNanos;
    private final long ticksPerSend;
    private final Alarm review;
    private final RecentEvents recent = new RecentEvents();
    private final List<CachedEntity> moved = new ArrayList<>();
    // The clients that have been shut out of each entity, and are owed its despawn.
    private final Map<CachedEntity, Set<Feed>> parting = new LinkedHashMap<>();
    // The clients that are to look around again.
    private final List<Feed> unfocused = new ArrayList<>();

    Views(
            NodeLoop loop,
            Map<String, Feed> feeds,
            Interest interest,
            Audiences audiences,
            long tickNanos,
            long sendNanos) {
        this.loop = loop;
        this.feeds = feeds;
        this.interest = interest;
        this.audiences = audiences;
        reviewDelayNanos = tickNanos / 2;
        ticksPerSend = Math.max(1, (sendNanos + tickNanos / 2) / tickNanos);
        review = new Alarm(loop, this::review);
    }

    boolean awaitsReview() {
        return !moved.isEmpty() || !parting.isEmpty() || !unfocused.isEmpty();
    }

    void onAdded(CachedEntity entity) {
        Envelope envelope = entity.envelope();
        audiences.move(entity, null, envelope.reach().scope());
        interest.put(entity, audiences.of(entity));
        offer(entity, List.of());
        readmitWithin(entity.id(), envelope.tick());
        unfocus(interest.lookerFrom(entity), envelope.tick());
    }

    void onChanged(CachedEntity entity, EntityChange change) {
        Envelope before = change.before;
        Envelope after = entity.envelope();
        boolean readdressed = change.isReaddressed();
        boolean hasMoved = interest.isLimited() && !Objects.equals(before.position(), after.position());
        Feed formerLooker = readdressed ? interest.lookerFrom(entity) : null;
        if (readdressed) {
            audiences.move(entity, before.reach().scope(), after.reach().scope());
            readmit(entity, audiences.of(entity));
            readmitWithin(entity.id(), after.tick());
        } else if (hasMoved) {
            interest.onMoved(entity);
        }
        if (!change.events().isEmpty() && (interest.isLimited() || audiences.hasScopes())) {
            recent.add(entity, change.events());
            review.set(reviewDelayNanos);
        }
        for (Feed.Holding holding : entity.holders()) {
            if (change.source == EntityChange.Source.OTHER_BUILD) {
                holding.feed.redeclare(holding, change.events());
            } else {
                holding.feed.update(holding, change);
            }
        }
        if (readdressed || hasMoved) {
            if (interest.isLimited() && !entity.hasMoved && entity.holders().length > 0) {
                entity.hasMoved = true;
                moved.add(entity);
                review.set(reviewDelayNanos);
            }
            offer(entity, change.events());
            unfocus(interest.lookerFrom(entity), after.tick());
            unfocus(formerLooker, after.tick());
        }
    }

    /** Hears that an entity is gone, and is no longer in the cache. */
    void onRemoved(CachedEntity entity, EntityVersion floor) {
        for (Feed.Holding holding : entity.holders()) {
            holding.feed.despawn(entity, floor);
        }
        parting.getOrDefault(entity, Set.of()).forEach(feed -> feed.despawn(entity, OUT_OF_VIEW));
        parting.remove(entity);

        audiences.move(entity, entity.envelope().reach().scope(), null);
        Feed looker = interest.lookerFrom(entity);
        interest.remove(entity);
        readmitWithin(entity.id(), NO_EVENTS);
        unfocus(looker, NO_EVENTS);
    }

    void onDetached(Feed feed) {
        if (feed.isUnfocused) {
            unfocused.remove(feed);
        }
        feed.holdings().forEach(holding -> cancelParting(feed, holding.entity));
    }

    /** Shows a client all that it is to gain, with no RPC from before now. */
    void lookAround(Feed feed) {
        lookAround(feed, NO_EVENTS);
    }

    private void lookAround(Feed feed, long sinceTick) {
        for (CachedEntity entity : interest.gainsOf(feed)) {
            show(feed, entity, recent.since(sinceTick, entity, feed));
        }
    }

    private void offer(CachedEntity entity, List<RpcEvent> events) {
        for (Feed feed : interest.gainersOf(entity)) {
            if (!feed.follows(entity)) {
                show(feed, entity, events);
            }
        }
    }

    private void show(Feed feed, CachedEntity entity, List<RpcEvent> events) {
        cancelParting(feed, entity);
        feed.show(entity, events);
    }

    private void cancelParting(Feed feed, CachedEntity entity) {
        Set<Feed> shutOut = parting.get(entity);
        if (shutOut != null && shutOut.remove(feed) && shutOut.isEmpty()) {
            parting.remove(entity);
        }
    }

    /** Files an entity under an audience, and shuts out the holders who are not in it. */
    private void readmit(CachedEntity entity, Viewers admitted) {
        interest.put(entity, admitted);
        for (Feed.Holding holding : entity.holders()) {
            Feed feed = holding.feed;
            if (!admitted.includes(feed.player, null)) {
                feed.stopFollowing(entity);
                recent.parted(feed, entity);
                parting.computeIfAbsent(entity, absent -> new LinkedHashSet<>()).add(feed);
                review.set(reviewDelayNanos);
            }
        }
    }

    private void readmitWithin(EntityId scope, long tick) {

        // Most of a scope's entities go from the same audience to the same.
        Set<Viewers> changed = new LinkedHashSet<>();
        for (CachedEntity entity : audiences.within(scope)) {
            Viewers admitted = audiences.of(entity);
            if (!admitted.equals(interest.admitted(entity))) {
                readmit(entity, admitted);
                changed.add(admitted);
            }
        }
        for (Viewers admitted : changed) {
            for (String player : admitted.scope() == Viewers.Scope.EVERYONE ? feeds.keySet() : admitted.players()) {
                unfocus(feeds.get(player), tick);
            }
        }
    }

    private void unfocus(@Nullable Feed feed, long tick) {
        if (feed != null) {
            // Under a send rate, the cause may lie in any of the ticks that arrived as one.
            long since = tick - (ticksPerSend - 1);
            feed.unfocusedSince = feed.isUnfocused ? Math.min(since, feed.unfocusedSince) : since;
            if (!feed.isUnfocused) {
                feed.isUnfocused = true;
                unfocused.add(feed);
            }
            review.set(reviewDelayNanos);
        }
    }

    private void review() {
        for (int i = 0; i < moved.size(); i++) {
            CachedEntity entity = moved.get(i);
            entity.hasMoved = false;
            for (Feed.Holding holding : entity.holders()) {
                if (!holding.feed.isUnfocused) {
                    dropIfOutOfRange(holding);
                }
            }
        }
        moved.clear();
        for (int i = 0; i < unfocused.size(); i++) {
            Feed feed = unfocused.get(i);
            feed.isUnfocused = false;
            for (Feed.Holding holding : feed.holdings().toArray(NO_HOLDINGS)) {
                dropIfOutOfRange(holding);
            }
            lookAround(feed, feed.unfocusedSince);
        }
        unfocused.clear();
        // Last, since a player who was shut out may have been let in again.
        if (!parting.isEmpty()) {
            parting.forEach((entity, shutOut) -> shutOut.forEach(feed -> feed.despawn(entity, OUT_OF_VIEW)));
            parting.clear();
        }
        if (recent.age()) {
            review.set(reviewDelayNanos);
        }
        loop.probe().viewsReviewed();
    }

    private void dropIfOutOfRange(Feed.Holding holding) {
        CachedEntity entity = holding.entity;
        if (holding.isFollowed && !interest.wants(holding.feed, entity, true)) {
            holding.feed.despawn(entity, entity.envelope().version());
            recent.parted(holding.feed, entity);
        }
    }
}

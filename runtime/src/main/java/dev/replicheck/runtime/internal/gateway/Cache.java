package dev.replicheck.runtime.internal.gateway;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.Ticker;
import dev.replicheck.runtime.internal.subscribe.Upstream;
import dev.replicheck.runtime.internal.wire.CallMessage.Expel;
import dev.replicheck.runtime.internal.wire.CallMessage.Notice;
import dev.replicheck.runtime.internal.wire.CallMessage.Result;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.LinkMessage.Welcome;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Sample;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.runtime.internal.wire.Wire;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Every entity that the workers publish, and the way from each change to the clients that it concerns. */
final class Cache implements Upstream.Sink {
    private final NodeLoop loop;
    private final Ticker ticker;
    private final Map<String, Feed> feeds = new LinkedHashMap<>();
    private final Map<EntityId, CachedEntity> entities = new HashMap<>();
    private final Interest interest;
    private final Views views;
    private final ViewStarter viewStarter;

    /**
     * Creates an empty cache.
     *
     * @param askAfter finds out whether an entity exists, so that it is applied here or removed
     */
    Cache(NodeLoop loop, Ticker ticker, GameDefinition game, Consumer<EntityId> askAfter) {
        this.loop = loop;
        this.ticker = ticker;
        interest = new Interest(game.interest());
        Audiences audiences = new Audiences(entities::get);
        views = new Views(loop, feeds, interest, audiences, game.tickNanos(), game.sendNanos());
        viewStarter = new ViewStarter(loop, entities::get, interest, audiences, views, askAfter);
    }

    Interest interest() {
        return interest;
    }

    Collection<Feed> feeds() {
        return feeds.values();
    }

    @Nullable
    Feed feedOf(@Nullable String player) {
        return feeds.get(player);
    }

    /** Welcomes a client, and sets about bringing what it says it holds into line with its view. */
    void attach(Feed feed, List<EntityId> claimed) {
        interest.onAttached(feed);
        Feed replaced = feeds.get(feed.player);
        if (replaced != null) {
            detach(replaced);
        }
        feeds.put(feed.player, feed);
        feed.peer.send(new Welcome(ticker.current() - 1));
        viewStarter.onAttached(feed, claimed);
    }

    /** Ends a feed, unless a newer connection has replaced it. */
    void detach(Feed feed) {
        if (feeds.remove(feed.player, feed)) {
            viewStarter.onDetached(feed);
            views.onDetached(feed);
            interest.onDetached(feed);
            feed.end();
        }
    }

    void beat() {
        viewStarter.beat();
    }

    boolean awaitsReview() {
        return views.awaitsReview();
    }

    @Nullable
    String pendingWork() {
        for (Feed feed : feeds.values()) {
            if (feed.isBehind()) {
                return feed.player + " to take what it is owed";
            }
        }
        return awaitsReview() ? "its next look at who is to hold what" : null;
    }

    void count(Map<String, Integer> sizes) {
        sizes.put("cached entities", entities.size());
        int holdings = 0;
        for (CachedEntity entity : entities.values()) {
            holdings += entity.holders().length;
        }
        sizes.put("holdings", holdings);
        sizes.put("clients", feeds.size());
    }

    @Override
    public @Nullable EntityVersion versionOf(EntityId id) {
        CachedEntity entity = entities.get(id);
        return entity == null ? null : entity.envelope().version();
    }

    @Override
    public void apply(Snapshot snapshot, int worker) {
        ticker.observe(snapshot.envelope().tick());
        EntityId id = snapshot.envelope().id();
        CachedEntity held = entities.get(id);
        if (held != null && held.isContinuedBy(snapshot)) {
            views.onChanged(held, held.apply(snapshot));
            return;
        }
        CachedEntity entity = new CachedEntity(snapshot);
        if (held != null) {
            remove(id, held.envelope().version());
        }
        entities.put(id, entity);
        views.onAdded(entity);
        viewStarter.onFound(entity);
    }

    @Override
    public void apply(Delta delta) {
        ticker.observe(delta.envelope().tick());
        CachedEntity entity = requireNonNull(entities.get(delta.envelope().id()));
        loop.check(delta.base().equals(entity.envelope().version()), "a delta applies to its predecessor", entity.id());
        views.onChanged(entity, entity.apply(delta));
    }

    @Override
    public void remove(EntityId id, EntityVersion floor) {
        CachedEntity entity = entities.remove(id);
        if (entity != null) {
            views.onRemoved(entity, floor);
        }
        viewStarter.onGone(id);
    }

    @Override
    public void onOther(Message message, int worker) {
        if (message instanceof Result result) {
            Feed feed = feedOf(result.caller().name());
            if (feed != null) {
                feed.pass(result);
            }
        } else if (message instanceof Sample sample) {
            passUnreliably(sample.id(), Viewers.EVERYONE, sample);
        } else if (message instanceof Notice notice) {
            passUnreliably(notice.id(), notice.viewers(), notice.toEveryone());
        } else if (message instanceof Expel expel) {
            Feed feed = feedOf(expel.player());
            if (feed != null && feed.generation == expel.generation()) {
                feed.peer.reject(expel.reason());
            }
        } else {
            throw Peer.unexpected(message);
        }
    }

    private void passUnreliably(EntityId id, Viewers viewers, Message message) {
        CachedEntity entity = entities.get(id);
        if (entity != null) {
            byte[] frame = Wire.frame(message);
            for (Feed.Holding holding : entity.holders()) {
                if (viewers.includes(holding.feed.player, entity.envelope().owner())) {
                    holding.feed.passUnreliably(frame, holding);
                }
            }
        }
    }
}

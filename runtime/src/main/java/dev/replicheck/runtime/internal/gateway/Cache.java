package dev.replicheck.runtime.internal.gateway;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.Ticker;
import dev.replicheck.runtime.internal.subscribe.Upstream;
import dev.replicheck.runtime.internal.wire.CallMessage.Expel;
import dev.replicheck.runtime.internal.wire.CallMessage.Notice;
import dev.replicheck.runtime.internal.wire.CallMessage.Result;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Sample;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.runtime.internal.wire.Wire;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every entity that the workers publish, and the way from each change to the clients that it concerns. */
final class Cache implements Upstream.Sink {
    private final NodeLoop loop;
    private final Ticker ticker;
    private final Interest interest;
    private final Map<String, Feed> feeds = new LinkedHashMap<>();
    private final Map<EntityId, CachedEntity> entities = new HashMap<>();
    // Clients that hold an entity of which this gateway has not heard yet.
    private final Map<EntityId, Set<Feed>> doubters = new HashMap<>();

    Cache(NodeLoop loop, Ticker ticker, Interest interest) {
        this.loop = loop;
        this.ticker = ticker;
        this.interest = interest;
    }

    Interest interest() {
        return interest;
    }

    @Nullable
    CachedEntity get(EntityId id) {
        return entities.get(id);
    }

    Collection<Feed> feeds() {
        return feeds.values();
    }

    @Nullable
    Feed feedOf(@Nullable String player) {
        return feeds.get(player);
    }

    /** Starts a client's feed, and returns those of the entities that it says it holds which are not known here. */
    List<EntityId> attach(Feed feed, List<EntityId> claimed) {
        feeds.put(feed.player(), feed);
        feed.begin(ticker.current() - 1, claimed);
        for (EntityId id : feed.doubts()) {
            doubters.computeIfAbsent(id, absent -> new LinkedHashSet<>()).add(feed);
        }
        return List.copyOf(feed.doubts());
    }

    /** Ends a feed. One that a newer connection has replaced leaves that one alone. */
    void detach(Feed feed) {
        feeds.remove(feed.player(), feed);
        feed.end();
        for (EntityId id : feed.doubts()) {
            doubters.computeIfPresent(id, (same, others) -> others.remove(feed) && others.isEmpty() ? null : others);
        }
    }

    @Nullable
    String pendingWork() {
        for (Feed feed : feeds.values()) {
            if (feed.isBehind()) {
                return feed.player() + " to take its snapshots";
            }
        }
        return null;
    }

    void count(Map<String, Integer> sizes) {
        sizes.put("cached entities", entities.size());
        sizes.put(
                "holdings",
                entities.values().stream()
                        .mapToInt(entity -> entity.holders.size())
                        .sum());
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
        if (held != null && held.isBuiltLike(snapshot)) {
            spread(held, held.apply(snapshot));
            return;
        }
        CachedEntity entity = new CachedEntity(snapshot);
        if (held != null) {
            remove(id, held.envelope().version());
        }
        entities.put(id, entity);
        interest.add(entity);
        takeDoubters(id).forEach(feed -> feed.confirm(entity));
        offer(entity);
        refocus(entity.envelope().owner());
    }

    @Override
    public void apply(Delta delta) {
        ticker.observe(delta.envelope().tick());
        CachedEntity entity = requireNonNull(entities.get(delta.envelope().id()));
        loop.check(delta.base().equals(entity.envelope().version()), "a delta applies to its predecessor", entity.id());
        spread(entity, entity.apply(delta));
    }

    @Override
    public void remove(EntityId id, EntityVersion floor) {
        takeDoubters(id).forEach(feed -> feed.refute(id, floor));
        CachedEntity entity = entities.remove(id);
        if (entity != null) {
            interest.remove(entity, entity.envelope());
            List.copyOf(entity.holders.keySet()).forEach(feed -> feed.despawn(entity, floor));
            refocus(entity.envelope().owner());
        }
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
            passUnreliably(notice.id(), notice.viewers(), notice);
        } else if (message instanceof Expel expel) {
            Feed feed = feedOf(expel.player());
            if (feed != null && feed.generation() == expel.generation()) {
                feed.peer().reject(expel.reason());
            }
        } else {
            throw Peer.unexpected(message);
        }
    }

    private void spread(CachedEntity entity, EntityChange change) {
        Envelope before = change.before();
        Envelope after = entity.envelope();
        boolean newOwner = !Objects.equals(before.owner(), after.owner());
        boolean moved = interest.isLimited() && (newOwner || !Objects.equals(before.position(), after.position()));
        if (!moved) {
            entity.holders.keySet().forEach(feed -> feed.update(entity, change));
            return;
        }
        interest.remove(entity, before);
        interest.add(entity);
        for (Feed feed : List.copyOf(entity.holders.keySet())) {
            if (feed.keeps(entity)) {
                feed.update(entity, change);
            }
        }
        offer(entity);
        refocus(after.owner());
        if (newOwner) {
            refocus(before.owner());
        }
    }

    private void offer(CachedEntity entity) {
        if (interest.isEverywhere(entity)) {
            feeds.values().forEach(feed -> feed.offer(entity));
            return;
        }
        interest.forEachPlayerNear(entity, player -> {
            Feed feed = feedOf(player);
            if (feed != null) {
                feed.offer(entity);
            }
        });
    }

    private void refocus(@Nullable String player) {
        Feed feed = interest.isLimited() ? feedOf(player) : null;
        if (feed != null) {
            feed.refocus();
        }
    }

    private void passUnreliably(EntityId id, Viewers viewers, Message message) {
        CachedEntity entity = entities.get(id);
        if (entity != null) {
            byte[] frame = Wire.frame(message);
            for (Feed feed : entity.holders.keySet()) {
                if (viewers.includes(feed.player(), entity.envelope().owner())) {
                    feed.peer().sendUnreliably(frame);
                }
            }
        }
    }

    private Set<Feed> takeDoubters(EntityId id) {
        return Objects.requireNonNullElse(doubters.remove(id), Set.of());
    }
}

package dev.replicheck.runtime.internal.gateway;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.game.InterestRange;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.mirror.Upstream;
import dev.replicheck.runtime.internal.wire.CallMessage.Expel;
import dev.replicheck.runtime.internal.wire.CallMessage.Notice;
import dev.replicheck.runtime.internal.wire.CallMessage.Result;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.LinkMessage.Challenge;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Sample;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.Viewers;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every entity that the workers publish, and the way from each change to the clients that it concerns. */
final class Cache implements Upstream.Sink {
    final Interest interest;

    private final Gateway gateway;
    private final Map<EntityId, CachedEntity> entities = new HashMap<>();
    // Clients that hold an entity of which this gateway has not heard yet.
    private final Map<EntityId, Set<Feed>> doubters = new HashMap<>();

    Cache(Gateway gateway, @Nullable InterestRange range) {
        this.gateway = gateway;
        interest = new Interest(range);
    }

    @Nullable
    CachedEntity get(EntityId id) {
        return entities.get(id);
    }

    /** Finds out about an entity that a client holds. An empty cache is no proof that it is gone. */
    void addDoubt(EntityId id, Feed feed) {
        doubters.computeIfAbsent(id, absent -> new LinkedHashSet<>()).add(feed);
        gateway.upstream.askAfter(id);
    }

    void removeDoubt(EntityId id, Feed feed) {
        Set<Feed> feeds = doubters.get(id);
        if (feeds != null && feeds.remove(feed) && feeds.isEmpty()) {
            doubters.remove(id);
        }
    }

    void count(Map<String, Integer> sizes) {
        sizes.put("cached entities", entities.size());
        sizes.put(
                "holdings",
                entities.values().stream()
                        .mapToInt(entity -> entity.holders.size())
                        .sum());
    }

    @Override
    public void introduce(Challenge challenge, Peer peer) {
        gateway.introduce(challenge, peer);
    }

    @Override
    public @Nullable EntityVersion versionOf(EntityId id) {
        CachedEntity entity = entities.get(id);
        return entity == null ? null : entity.envelope().version();
    }

    @Override
    public void apply(Snapshot snapshot) {
        gateway.ticker.observe(snapshot.envelope().tick());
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
        gateway.ticker.observe(delta.envelope().tick());
        CachedEntity entity = requireNonNull(entities.get(delta.envelope().id()));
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
            Feed feed = gateway.reception.feedOf(result.caller().name());
            if (feed != null) {
                feed.pass(result);
            }
        } else if (message instanceof Sample sample) {
            passUnreliably(sample.id(), Viewers.EVERYONE, sample);
        } else if (message instanceof Notice notice) {
            passUnreliably(notice.id(), notice.viewers(), notice);
        } else if (message instanceof Expel expel) {
            Feed feed = gateway.reception.feedOf(expel.player());
            if (feed != null && feed.generation() == expel.generation()) {
                feed.peer().reject(expel.reason());
            }
        } else {
            throw Peer.unexpected(message);
        }
    }

    private void spread(CachedEntity entity, Change change) {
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
            gateway.reception.feeds().forEach(feed -> feed.offer(entity));
            return;
        }
        interest.forEachPlayerNear(entity, player -> {
            Feed feed = gateway.reception.feedOf(player);
            if (feed != null) {
                feed.offer(entity);
            }
        });
    }

    private void refocus(@Nullable String player) {
        Feed feed = interest.isLimited() ? gateway.reception.feedOf(player) : null;
        if (feed != null) {
            feed.refocus();
        }
    }

    private void passUnreliably(EntityId id, Viewers viewers, Message message) {
        CachedEntity entity = entities.get(id);
        if (entity != null) {
            for (Feed feed : entity.holders.keySet()) {
                if (viewers.includes(feed.player(), entity.envelope().owner())) {
                    feed.passUnreliably(message);
                }
            }
        }
    }

    private Set<Feed> takeDoubters(EntityId id) {
        return Objects.requireNonNullElse(doubters.remove(id), Set.of());
    }
}

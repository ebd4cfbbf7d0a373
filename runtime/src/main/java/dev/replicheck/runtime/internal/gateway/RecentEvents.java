package dev.replicheck.runtime.internal.gateway;

import dev.replicheck.runtime.internal.wire.RpcEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The reliable RPCs since the review before last. A client gains an entity some time after the move that brought it into
 * view, and is owed the RPCs of that move's tick, whether they reached the gateway before the move or after.
 */
final class RecentEvents {
    /** One entity's RPCs of one step, and the clients that have had them and have lost the entity since. */
    private record Batch(int line, List<RpcEvent> events, Set<Feed> served) {}

    private Map<CachedEntity, List<Batch>> older = new HashMap<>();
    private Map<CachedEntity, List<Batch>> newer = new HashMap<>();

    boolean isEmpty() {
        return older.isEmpty() && newer.isEmpty();
    }

    void add(CachedEntity entity, List<RpcEvent> events) {
        newer.computeIfAbsent(entity, absent -> new ArrayList<>(1))
                .add(new Batch(entity.envelope().version().line(), events, new HashSet<>(0)));
    }

    /** Hears that a client has stopped following an entity, so that it gets no RPC twice if it starts again. */
    void parted(Feed feed, CachedEntity entity) {
        batchesOf(entity).forEach(batch -> batch.served().add(feed));
    }

    List<RpcEvent> since(long tick, CachedEntity entity, Feed feed) {
        List<RpcEvent> events = new ArrayList<>(0);
        for (Batch batch : batchesOf(entity)) {
            if (batch.line() == entity.envelope().version().line()
                    && !batch.served().contains(feed)) {
                batch.events().stream().filter(event -> event.tick() >= tick).forEach(events::add);
            }
        }
        return events;
    }

    void age() {
        if (!isEmpty()) {
            older = newer;
            newer = new HashMap<>();
        }
    }

    private List<Batch> batchesOf(CachedEntity entity) {
        if (isEmpty()) {
            return List.of();
        }
        List<Batch> batches = new ArrayList<>(older.getOrDefault(entity, List.of()));
        batches.addAll(newer.getOrDefault(entity, List.of()));
        return batches;
    }
}

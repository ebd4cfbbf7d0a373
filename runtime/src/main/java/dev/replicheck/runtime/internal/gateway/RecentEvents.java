package dev.replicheck.runtime.internal.gateway;

import dev.replicheck.runtime.internal.wire.RpcEvent;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The reliable RPCs since the review before last. A client gains an entity some time after the move that brought it into
 * view, and is owed the RPCs of that move's tick, whether they reached the gateway before the move or after.
 */
final class RecentEvents {
    /** One entity's RPCs of one step, and the clients that have had them and have lost the entity since. */
    private record Batch(long review, int line, List<RpcEvent> events, Set<Feed> served) {}

    private final Map<CachedEntity, List<Batch>> batches = new LinkedHashMap<>();
    private long reviews;

    void add(CachedEntity entity, List<RpcEvent> events) {
        batches.computeIfAbsent(entity, absent -> new ArrayList<>(1))
                .add(new Batch(reviews, entity.envelope().version().line(), events, new HashSet<>(0)));
    }

    /** Hears that a client has stopped following an entity, so that it gets no RPC twice if it starts again. */
    void parted(Feed feed, CachedEntity entity) {
        batches.getOrDefault(entity, List.of()).forEach(batch -> batch.served().add(feed));
    }

    List<RpcEvent> since(long tick, CachedEntity entity, Feed feed) {
        List<RpcEvent> events = new ArrayList<>(0);
        for (Batch batch : batches.getOrDefault(entity, List.of())) {
            if (batch.line() == entity.envelope().version().line()
                    && !batch.served().contains(feed)) {
                batch.events().stream().filter(event -> event.tick() >= tick).forEach(events::add);
            }
        }
        return events;
    }

    /** Hears of a review, and returns whether any RPCs are kept for another. */
    boolean age() {
        long last = reviews++;
        if (!batches.isEmpty()) {
            batches.values().forEach(own -> own.removeIf(batch -> batch.review() < last));
            batches.values().removeIf(List::isEmpty);
        }
        return !batches.isEmpty();
    }
}

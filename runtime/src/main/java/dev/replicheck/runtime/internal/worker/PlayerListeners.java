package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.PlayerEvent;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.internal.authority.Primary;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.lease.Lease;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.record.EntityRecord;
import dev.replicheck.runtime.internal.state.Replica;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells game code of players' comings and goings.
 *
 * <p>During a handover, and until a restore, no copy of an entity can act on what it hears. So the worker keeps its recent
 * events, and a new authority's own listeners, those added in its hooks, hear the ones that the last authority had not.
 * The coordinator numbers the changes, and its ruling follows them on one connection, so the winner has heard them all.
 */
final class PlayerListeners {
    private static final String SECTION = "player news";
    private static final long MEMORY_NANOS = Duration.ofMinutes(5).toNanos();

    private record Told(PlayerEvent event, long news, long at) {}

    private final NodeLoop loop;
    private final Lease lease;
    private final Map<Object, Consumer<PlayerEvent>> listeners = new LinkedHashMap<>();
    private final Map<Replica, List<Object>> keysByEntity = new HashMap<>();
    private final ArrayDeque<Told> recent = new ArrayDeque<>();
    private @Nullable Replica inHook;
    private long newsHeard;

    PlayerListeners(NodeLoop loop, Lease lease) {
        this.loop = loop;
        this.lease = lease;
    }

    /** Notes whose hook is running, if anyone's, and returns whose was. */
    @Nullable
    Replica enterHookOf(@Nullable Replica entity) {
        Replica outer = inHook;
        inHook = entity;
        return outer;
    }

    /** Adds a listener, which belongs to an entity if one of its hooks adds it. */
    Subscription subscribe(Consumer<PlayerEvent> listener) {
        Replica entity = inHook;
        Object key = new Object();
        listeners.put(key, listener);
        if (entity != null) {
            keysByEntity.computeIfAbsent(entity, absent -> new ArrayList<>()).add(key);
        }
        return () -> {
            listeners.remove(key);
            keysByEntity.computeIfPresent(entity, (same, keys) -> keys.remove(key) && keys.isEmpty() ? null : keys);
        };
    }

    /** Returns the entity's record with how far its listeners have heard, if it has any. */
    EntityRecord noteIn(EntityRecord record, Replica entity) {
        if (!keysByEntity.containsKey(entity)) {
            return record.withSection(SECTION, Bytes.NONE);
        }
        ByteWriter out = new ByteWriter();
        out.writeLong(newsHeard);
        return record.withSection(SECTION, out.toByteArray());
    }

    /** Returns the number of the last change that listeners have heard. */
    long newsHeard() {
        return newsHeard;
    }

    void raise(PlayerEvent.Kind kind, String player, long news) {
        PlayerEvent event = new PlayerEvent(kind, player);
        lease.whenValid(() -> {
            // That one is about this worker, whichever entities it has.
            if (kind != PlayerEvent.Kind.ASSIGNED) {
                newsHeard = Math.max(newsHeard, news);
                recent.add(new Told(event, news, loop.now()));
                while (loop.now() - recent.element().at > MEMORY_NANOS) {
                    recent.remove();
                }
            }
            deliver(event, listeners.keySet());
        });
    }

    /** Tells a new authority's listeners what happened after the change that its last authority heard. */
    void catchUp(Primary primary, long news) {
        Replica entity = primary.replica();
        if (news < newsHeard && keysByEntity.containsKey(entity)) {
            for (Told told : List.copyOf(recent)) {
                if (told.news > news && primary.canWrite()) {
                    deliver(told.event, keysByEntity.getOrDefault(entity, List.of()));
                }
            }
        }
    }

    void catchUp(Primary restored, EntityRecord record) {
        byte[] section = record.section(SECTION);
        if (section.length > 0) {
            catchUp(restored, new ByteReader(section).readLong());
        }
    }

    private void deliver(PlayerEvent event, Collection<Object> keys) {
        for (Object key : List.copyOf(keys)) {
            Consumer<PlayerEvent> listener = listeners.get(key);
            if (listener != null) {
                loop.guard("a listener on players", () -> listener.accept(event));
            }
        }
    }
}

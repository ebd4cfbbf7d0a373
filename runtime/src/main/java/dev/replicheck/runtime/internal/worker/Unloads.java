package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.internal.authority.Primaries;
import dev.replicheck.runtime.internal.authority.Primary;
import dev.replicheck.runtime.internal.call.DurableCalls;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.Ticker;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.publish.Publisher;
import dev.replicheck.runtime.internal.save.Saver;
import dev.replicheck.runtime.internal.state.Replica;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Takes keyed entities out of the world. Each freezes as for a handover, is saved, and only then goes, with its row last.
 * So an entity that has gone has lost nothing, and one whose worker fails before that is restored like any other.
 */
final class Unloads {
    private static final int MAX_PER_TICK = 64;

    private final NodeLoop loop;
    private final Ticker ticker;
    private final Primaries primaries;
    private final Publisher publisher;
    private final Saver saver;
    private final Spawner spawner;
    private final DurableCalls durableCalls;
    // Each with when it was asked for. Those that have frozen wait for the store.
    private final Map<Primary, Long> underWay = new LinkedHashMap<>();

    Unloads(
            NodeLoop loop,
            Ticker ticker,
            Primaries primaries,
            Publisher publisher,
            Saver saver,
            Spawner spawner,
            DurableCalls durableCalls) {
        this.loop = loop;
        this.ticker = ticker;
        this.primaries = primaries;
        this.publisher = publisher;
        this.saver = saver;
        this.spawner = spawner;
        this.durableCalls = durableCalls;
    }

    /** Unloads an entity as game code asks, and returns whether it may. */
    boolean unload(Entity entity) {
        if (!entity.id().isKeyed()) {
            throw new IllegalArgumentException("'" + entity.name() + "' cannot be unloaded, since it has no key to"
                    + " load it by. Spawn it with findOrSpawn");
        }
        Primary primary = spawner.writable(entity, "unload");
        if (primary != null) {
            request(primary);
        }
        return primary != null;
    }

    void request(Primary primary) {
        loop.check(primary.id().isKeyed() && primary.isLive(), "only a live keyed entity is unloaded", primary.id());
        underWay.putIfAbsent(primary, loop.now());
        primary.markForUnloading();
        ticker.request();
    }

    /** Returns whether the entity has work to finish that would stand still while it is unloaded. */
    boolean mustWait(Primary primary) {
        return durableCalls.isBusy(primary);
    }

    /** Freezes the entities that can freeze in this tick, and starts their saves. */
    void startDue() {
        if (underWay.isEmpty()) {
            return;
        }
        int started = 0;
        for (Primary primary : List.copyOf(underWay.keySet())) {
            if (primary.state() != Primary.State.REGISTERED) {
                continue;
            }
            if (started == MAX_PER_TICK || mustWait(primary)) {
                ticker.request();
            } else {
                started++;
                freeze(primary);
            }
        }
    }

    void onLeft(Primary primary) {
        underWay.remove(primary);
    }

    /** One that waits for durable calls does not count: they may need a worker that starts only after this one has gone. */
    boolean hasOneBegunBy(long nanos) {
        return !underWay.isEmpty()
                && underWay.entrySet().stream()
                        .anyMatch(unload -> unload.getValue() <= nanos && !mustWait(unload.getKey()));
    }

    @Nullable
    String pendingWork() {
        return underWay.isEmpty()
                ? null
                : "the unloading of '"
                        + underWay.keySet().iterator().next().replica().name() + "'";
    }

    private void freeze(Primary primary) {
        Replica replica = primary.replica();
        replica.published().releaseThrottled();
        publisher.publishLast(primary);
        replica.probe().reached(CopyProbe.Stage.UNLOADING);
        // Even with nothing unsaved, since the record's version is all that will be left of this epoch.
        saver.onChanged(primary);
        saver.whenSaved(primary).then(() -> finish(primary));
        saver.saveNow(primary);
        primaries.freeze(primary);
        loop.probe().moment(Moments.UNLOAD_FREEZE, replica.name());
        replica.hooks().lostAuthority();
    }

    private void finish(Primary primary) {
        if (underWay.containsKey(primary)) {
            primary.replica().probe().reached(CopyProbe.Stage.UNLOADED);
            spawner.removeSaved(primary);
            loop.probe().moment(Moments.UNLOADED, primary.replica().name());
        }
    }
}

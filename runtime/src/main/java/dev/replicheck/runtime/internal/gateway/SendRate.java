package dev.replicheck.runtime.internal.gateway;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.backlog.MergedDelta;
import dev.replicheck.runtime.internal.node.Alarm;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.subscribe.Upstream;
import dev.replicheck.runtime.internal.wire.CallMessage.Result;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Sample;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Stands between the workers and the cache in a game with a send rate, and lets each entity's ticks through as one. So they
 * are merged once, however many clients there are, and nothing behind it knows of the rate.
 *
 * <p>A spawn, a despawn, a new epoch and a change of owner or audience do not wait, and take along what came before them.
 */
final class SendRate implements Upstream.Sink {
    /** What has come for one entity since the last send. */
    private static final class Gathered {
        final Map<Integer, Sample> samples = new TreeMap<>();
        final List<Result> outcomes = new ArrayList<>(0);

        @Nullable
        MergedDelta changes;

        int worker;
    }

    private final NodeLoop loop;
    private final long periodNanos;
    private final Upstream.Sink next;
    private final Alarm send;
    private final Map<EntityId, Gathered> gathered = new LinkedHashMap<>();

    SendRate(NodeLoop loop, long periodNanos, Upstream.Sink next) {
        this.loop = loop;
        this.periodNanos = periodNanos;
        this.next = next;
        send = new Alarm(loop, () -> List.copyOf(gathered.keySet()).forEach(this::release));
    }

    @Nullable
    String pendingWork() {
        return gathered.isEmpty() ? null : "its next send to the clients";
    }

    @Override
    public @Nullable EntityVersion versionOf(EntityId id) {
        Gathered waiting = gathered.get(id);
        return waiting != null && waiting.changes != null ? waiting.changes.version() : next.versionOf(id);
    }

    @Override
    public void apply(Snapshot snapshot, int worker) {
        release(snapshot.envelope().id());
        next.apply(snapshot, worker);
    }

    @Override
    public void apply(Delta delta) {
        if (delta.readdressed()) {
            release(delta.envelope().id());
            next.apply(delta);
            return;
        }
        Gathered waiting = gather(delta.envelope().id());
        waiting.changes = waiting.changes != null ? waiting.changes : new MergedDelta(delta);
        waiting.changes.add(delta, MergedDelta.DECODE);
    }

    @Override
    public void remove(EntityId id, EntityVersion floor) {
        release(id);
        next.remove(id, floor);
    }

    @Override
    public void onOther(Message message, int worker) {
        if (message instanceof Sample sample) {
            Gathered waiting = gather(sample.id());
            waiting.samples.merge(sample.field().id(), sample, (held, late) -> late.tick() < held.tick() ? held : late);
            waiting.worker = worker;
        } else if (message instanceof Result result && gathered.containsKey(result.id())) {
            Gathered waiting = gather(result.id());
            waiting.outcomes.add(result);
            waiting.worker = worker;
        } else {
            next.onOther(message, worker);
        }
    }

    private Gathered gather(EntityId id) {
        send.set(periodNanos - loop.now() % periodNanos);
        return gathered.computeIfAbsent(id, absent -> new Gathered());
    }

    private void release(EntityId id) {
        Gathered waiting = gathered.isEmpty() ? null : gathered.remove(id);
        if (waiting == null) {
            return;
        }
        if (waiting.changes != null) {
            next.apply(waiting.changes.toDelta());
        }
        waiting.samples.values().forEach(sample -> next.onOther(sample, waiting.worker));
        waiting.outcomes.forEach(outcome -> next.onOther(outcome, waiting.worker));
    }
}

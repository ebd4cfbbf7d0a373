package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.Cores;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.state.ChunkHooks;
import dev.replicheck.runtime.internal.state.Outflow;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Recorded;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Sample;
import dev.replicheck.runtime.math.Vec3;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The entities that a worker is the authority of: how they come, publish and go. */
final class Primaries {
    private final Worker worker;
    private final Map<EntityId, Primary> primaries = new LinkedHashMap<>();
    private final Set<Primary> changed = new LinkedHashSet<>();
    private final Set<Primary> ticking = new LinkedHashSet<>();

    Primaries(Worker worker) {
        this.worker = worker;
    }

    @Nullable
    Primary get(EntityId id) {
        return primaries.get(id);
    }

    List<Primary> all() {
        return List.copyOf(primaries.values());
    }

    /** Makes a loading replica the primary of a line that begins here: at a spawn or a restore. */
    void begin(Replica replica, int line, int epoch, byte[] undeclared) {
        Primary primary = new Primary(worker, replica, new CallTable(List.of()), undeclared);
        worker.node.add(replica);
        enter(primary, line, epoch);
        worker.registrar.register(
                replica.id(),
                replica.version(),
                replica.isPersistent() || replica.id().isStatic());
        if (replica.isPersistent()) {
            worker.saver.saveSoon(primary);
        }
    }

    /** Starts an epoch. Its whole state is published at the next tick. */
    void enter(Primary primary, int line, int epoch) {
        primaries.put(primary.id(), primary);
        worker.upstream.forget(primary.id());
        primary.replica.gainAuthority(primary, line, epoch);
        if (primary.replica.hooks().ticks()) {
            ticking.add(primary);
        }
        changed.add(primary);
        worker.node.ticker().request();
    }

    /** Ends an epoch here, and leaves the copy as a proxy. */
    boolean leave(Primary primary, CopyProbe.Loss cause) {
        primaries.remove(primary.id(), primary);
        changed.remove(primary);
        ticking.remove(primary);
        worker.handovers.forget(primary);
        worker.saver.forget(primary);
        return primary.end(cause);
    }

    /** Drops an entity that this worker has lost without a handover, with whatever it had not published. */
    void forfeit(Primary primary) {
        worker.publisher.forget(primary.id());
        if (leave(primary, CopyProbe.Loss.REVOCATION)) {
            primary.replica.hooks().run("onLostAuthority", ChunkHooks::lostAuthority);
        }
        primary.replica.destroy();
    }

    /** Takes an entity that game code is deactivating off the network. */
    void despawn(Primary primary) {
        Replica replica = primary.replica;
        publish(primary, worker.node.tick(), true);
        EntityVersion last = replica.version();
        Cores.of(replica.entity().get(NetBindingComponent.class)).setDespawnedBy(worker.membership.incarnation());
        worker.publisher.despawn(primary.id(), last.nextEpoch());
        worker.upstream.floors().raise(primary.id(), last.nextEpoch());
        worker.registrar.retire(primary.id(), last.epoch());
        Runnable unregister = () -> worker.registrar.unregister(primary.id(), last.epoch());
        if (replica.isPersistent()) {
            worker.saver.delete(primary, last.next(), unregister);
        } else {
            unregister.run();
        }
        leave(primary, CopyProbe.Loss.DESPAWN);
        worker.moment(Moments.DESPAWN, replica.name());
    }

    void onChanged(Primary primary) {
        if (changed.add(primary)) {
            worker.node.ticker().request();
            worker.moment(Moments.WRITE, primary.replica.name());
        }
    }

    void onRecorded(Recorded recorded) {
        Primary primary = primaries.get(recorded.id());
        if (primary != null && !recorded.removal() && primary.replica.version().epoch() == recorded.epoch()) {
            primary.registered = true;
            worker.node.ticker().request();
        }
    }

    void runTickHooks() {
        if (!ticking.isEmpty()) {
            Duration delta = Duration.ofNanos(worker.node.game().tickNanos());
            List.copyOf(ticking).forEach(primary -> primary.replica.hooks().tick(delta));
            worker.node.ticker().request();
        }
    }

    void publishChanged(long tick) {
        if (changed.isEmpty()) {
            return;
        }
        for (Primary primary : List.copyOf(changed)) {
            publish(primary, tick, false);
        }
        if (!changed.isEmpty()) {
            worker.node.ticker().request();
        }
    }

    /**
     * Sends an entity's tick.
     *
     * @param last whether the epoch ends with it, so that nothing may be left for later
     */
    void publish(Primary primary, long tick, boolean last) {
        Outflow outflow = primary.replica.outflow();
        Vec3 before = outflow.envelope().position();
        boolean opening = outflow.isOpening();
        if (opening) {
            worker.publisher.open(primary, outflow.open(tick));
        }
        long now = worker.loop().now();
        for (Sample sample : outflow.takeSamples(tick)) {
            worker.publisher.sendUnreliably(primary.id(), sample, true);
            primary.samples.sampled(now);
        }
        Delta delta = outflow.publish(tick, primary.samples.takeDue(now, last));
        if (delta != null) {
            worker.publisher.publish(primary, delta);
        }
        if (!primary.samples.isWaiting()) {
            changed.remove(primary);
        }
        if (last || (!opening && delta == null)) {
            return;
        }
        worker.moment(Moments.PUBLISH, primary.replica.name());
        worker.players.noteOwner(primary);
        // One that a call put here stays until it moves, or the call would be undone at once.
        if (!Objects.equals(opening ? primary.placedAt : before, primary.replica.position())) {
            worker.handovers.followPosition(primary);
        }
    }

    @Nullable
    String pendingWork() {
        return changed.isEmpty()
                ? null
                : "the next tick, to publish '"
                        + changed.iterator().next().replica.name() + "'";
    }
}

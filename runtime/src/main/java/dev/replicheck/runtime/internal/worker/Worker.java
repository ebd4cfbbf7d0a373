package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.WorkerNode;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.Cores;
import dev.replicheck.runtime.internal.copies.CopyHolder;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.link.BaseNode;
import dev.replicheck.runtime.internal.link.Credentials;
import dev.replicheck.runtime.internal.mirror.CoordinatorLink;
import dev.replicheck.runtime.internal.mirror.Upstream;
import dev.replicheck.runtime.internal.node.NodeEnvironment;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.wire.Address;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Wires a worker's parts together, routes messages to them, and orders its tick. */
public final class Worker extends BaseNode implements CopyHolder {
    final WorkerApi node;
    final Credentials credentials;
    final Lease lease;
    final Membership membership;
    final CoordinatorLink coordinator;
    final Upstream upstream;
    final Registrar registrar;
    final Primaries primaries;
    final Publisher publisher;
    final Handovers handovers;
    final CallDesk calls;
    final Saver saver;
    final Restorer restorer;
    final Players players;
    final Departure departure;

    @SuppressWarnings("NullAway") // The parts only keep this; none reads a field of it before start.
    public Worker(Game game, NodeEnvironment environment, Address coordinatorAddress, String secret) {
        super(environment);
        GameDefinition definition = Cores.of(game);
        node = new WorkerApi(this, definition);
        credentials = new Credentials(loop(), definition.schema(), secret);
        lease = new Lease(loop(), this::resume);
        membership = new Membership(this);
        coordinator = new CoordinatorLink(switchboard(), coordinatorAddress, membership);
        upstream = new Upstream(switchboard(), coordinator, new Ghosts(this));
        registrar = new Registrar(coordinator);
        primaries = new Primaries(this);
        publisher = new Publisher(this);
        handovers = new Handovers(this);
        calls = new CallDesk(this);
        saver = new Saver(this);
        restorer = new Restorer(this);
        players = new Players(this);
        departure = new Departure(this);
    }

    public WorkerNode node() {
        return node;
    }

    /** Returns whether the worker has a lease now and has run its start-up. */
    public boolean isReady() {
        return membership.hasStarted() && lease.isValid();
    }

    /** Returns why the coordinator turned this node away for good, if it did. */
    public @Nullable String finalRefusal() {
        return coordinator.finalRefusal();
    }

    /** Runs game code now, or as soon as the worker is ready. */
    public void whenReady(Runnable code) {
        run(() -> node.whenRunning(code));
    }

    public Role roleOf(EntityId id) {
        Primary primary = primaries.get(id);
        if (primary == null) {
            return node.replica(id) == null ? Role.NONE : Role.GHOST;
        }
        if (primary.isFrozen()) {
            return Role.FROZEN;
        }
        return lease.isValid() ? Role.AUTHORITY : Role.LAPSED;
    }

    /** Returns an inactive entity that shows this worker's copy as it is now, and throws at any write. */
    public @Nullable Entity readOnlyCopy(EntityId id) {
        Replica replica = node.replica(id);
        return replica == null ? null : node.factory().viewOf(replica).entity();
    }

    /** Hands every entity to the other workers, then leaves the cluster and halts. */
    public void drain() {
        run(departure::drain);
    }

    /** Saves every entity, then leaves the cluster and halts. Entities that are not persistent despawn. */
    public void stop() {
        run(departure::stop);
    }

    @Override
    public @Nullable CopyView copy(EntityId id) {
        return node.copy(id);
    }

    @Override
    public List<CopyView> copies() {
        return node.copies();
    }

    @Override
    public @Nullable String pendingWork() {
        return firstOf(
                coordinator::pendingWork,
                departure::pendingWork,
                () -> isReady() ? null : "a lease",
                handovers::pendingWork,
                restorer::pendingWork,
                primaries::pendingWork,
                publisher::pendingWork,
                calls::pendingWork,
                node.outbox()::pendingWork,
                registrar::pendingWork,
                upstream::pendingWork,
                saver::pendingWork);
    }

    @Override
    protected void begin() {
        switchboard().listen(peer -> credentials.challenge(peer, hello -> publisher.accept(peer, hello)));
        switchboard().openDatagrams();
        switchboard().everyBeat(membership::beat);
        switchboard().everyBeat(upstream.floors()::beat);
        coordinator.start();
    }

    @Override
    protected void count(Map<String, Integer> sizes) {
        node.count(sizes);
        upstream.count(sizes);
        sizes.put("primaries", primaries.all().size());
        sizes.put("subscribers", publisher.subscriberCount());
        sizes.put("held calls", calls.heldCount());
        sizes.put("sessions", players.names().size());
    }

    // Game code runs first and nothing after it writes, so every snapshot and save is of a published state.
    void tick(long tick) {
        if (lease.isValid()) {
            primaries.runTickHooks();
            node.runTickBus(tick);
            handovers.freezeRequested(tick);
        }
        primaries.publishChanged(tick);
        calls.sendResults();
        publisher.sendDespawns();
        publisher.sendSnapshots();
        saver.saveDue();
        restorer.startDue();
    }

    void moment(String kind, String subject) {
        loop().probe().moment(kind, subject);
    }

    private void resume() {
        calls.releaseAll();
        node.ticker().request();
    }
}

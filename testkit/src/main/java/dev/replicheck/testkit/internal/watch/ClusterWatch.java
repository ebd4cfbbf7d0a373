package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.check.Invariant.CONVERGENCE;
import static dev.replicheck.testkit.check.Invariant.NO_LEAKS;
import static dev.replicheck.testkit.check.Invariant.NO_LOST_WRITES;
import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.gateway.Gateway;
import dev.replicheck.runtime.internal.link.RunningNode;
import dev.replicheck.runtime.internal.node.Traffic;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.runtime.internal.probe.Probe;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.worker.Worker;
import dev.replicheck.runtime.rpc.RpcCall;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.invariant.CatchUp;
import dev.replicheck.testkit.internal.invariant.RunChecks;
import dev.replicheck.testkit.internal.network.HostStream;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.store.StoreContents;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Watches one cluster: it gives each boot of a node its probe, and says how copies differ. Nodes go by host name. */
public final class ClusterWatch {
    /** What the watch asks and tells those who run the nodes. */
    public interface Operator {
        /** Whether a running node is neither on its way out nor set up to be refused. */
        boolean takesPart(String node);

        /** The sum over all running nodes. */
        Traffic traffic();

        /** A node has a new copy, and no hook of that has run yet. */
        void copyCreated(String node, CopyView copy);
    }

    public final Placements placements = new Placements(this);
    final RunChecks checks;
    final StoreContents store;
    final SessionWatch sessions = new SessionWatch(this);
    final StoreWatch directory = new StoreWatch(this);
    final DurableCalls durableCalls = new DurableCalls(this);
    final UnreliableCalls unreliableCalls;
    final KeyWatch keys = new KeyWatch();
    final Operator operator;

    private final Map<String, NodeWatch> nodes = new LinkedHashMap<>();
    private final Map<EntityId, EntityWatch> entities = new LinkedHashMap<>();

    /** Entities that have long been unloaded. They wait here for their next load, and are in no count or scan. */
    private final Map<EntityId, EntityWatch> dormant = new HashMap<>();

    /** Only a recorded run keeps these, for its report. */
    private final Map<EntityId, EntityWatch> forgotten = new HashMap<>();

    private long tickNanos;
    final HoldingRules holding;

    /** Whether the test has put bytes of its own on the wire, so that calls and goodbyes may come from nowhere. */
    public boolean hasForgedFrames;

    boolean hasHadSeveralBuilds;
    private @Nullable GameDefinition firstBuild;

    /** Whether a client has spoken a protocol that has no maps. */
    boolean hasOldClients;

    private @Nullable EntityWatch straggler;
    private int recentlyGone;
    long disturbedAt;

    /** A watch that also announces its nodes' moments to the run. */
    public ClusterWatch(Run run, GameDefinition game, StoreContents store, Operator operator) {
        this.checks = RunChecks.of(run);
        this.store = store;
        unreliableCalls = new UnreliableCalls(this);
        this.operator = operator;
        tickNanos = game.tickNanos();
        holding = new HoldingRules(game);
        if (!run.areCheckersDetached()) {
            store.listener = directory;
        }
    }

    /**
     * The probe for a new boot of a node.
     *
     * @param player null unless it is a client
     * @param mayBeRefused whether being turned away for good is no failure
     */
    public Probe boot(String node, @Nullable String player, int protocol, boolean mayBeRefused) {
        if (checks.run.areCheckersDetached()) {
            return Probe.NONE;
        }
        crashed(node);
        NodeWatch watch = new NodeWatch(this, node, player, protocol, mayBeRefused);
        hasOldClients |= !watch.getsMaps;
        nodes.put(node, watch);
        return watch;
    }

    /** The process of that boot has been made, and is about to start. */
    public void created(String node, RunningNode process, GameDefinition game) {
        NodeWatch watch = nodes.get(node);
        if (watch == null) {
            return;
        }
        watch.process = process;
        watch.game = game;
        disturbed();
        firstBuild = firstBuild == null ? game : firstBuild;
        hasHadSeveralBuilds |= game != firstBuild;
        if (process instanceof Worker worker) {
            watch.worker = worker.node();
            worker.node().onPlayer(watch::heard);
        } else if (process instanceof Gateway gateway) {
            watch.gateway = gateway;
        }
        if (watch.player == null) {
            tickNanos = game.tickNanos();
            followRanges();
        }
    }

    /** A node has a new stream, which it accepted or dialled. */
    public void opened(String node, HostStream stream, boolean dialled) {
        disturbed();
        NodeWatch watch = nodes.get(node);
        if (watch != null && (watch.isWorker() || (watch.gateway != null && !dialled))) {
            stream.add(new StreamWatch(this, watch, stream));
        } else if (watch != null && watch.player != null && dialled) {
            watch.stream = stream;
        }
    }

    public void sentDatagram(String node, byte[] datagram) {
        NodeWatch watch = nodes.get(node);
        NeedToKnow to =
                watch == null || watch.gateway == null ? null : watch.clients.get(new ByteReader(datagram).readLong());
        if (watch != null && to != null) {
            to.sent(watch.sent.messageIn(datagram), 0);
        }
    }

    /** A running node was told to leave. A worker may be told to drain, which loses nothing, or else to stop. */
    public void leaving(String node, boolean byDrain) {
        NodeWatch watch = nodes.get(node);
        if (watch != null && watch.player != null) {
            sessions.leavers.add(watch.player);
        } else if (watch != null) {
            watch.isLeaving = true;
            watch.isDraining = byDrain;
        }
    }

    /** A node lost all its memory. Does nothing if it is not up. */
    public void crashed(String node) {
        remove(node, "in a crash");
    }

    /** A node has left or stopped, with this many timers still set. Does nothing if it is not up. */
    public void stopped(String node, int timers) {
        if (remove(node, "on stopping") && timers > 0) {
            String problem = node + " has stopped, and still has " + timers + (timers == 1 ? " timer" : " timers");
            checks.report(NO_LEAKS, problem);
        }
    }

    /** An entity that is under watch, or was in a recorded run. */
    public @Nullable EntityWatch find(EntityId id) {
        return entities.getOrDefault(id, dormant.getOrDefault(id, forgotten.get(id)));
    }

    /** Counts what a node has published and called. */
    public long activityOf(String node) {
        NodeWatch watch = nodes.get(node);
        return watch == null ? 0 : watch.activity;
    }

    /**
     * Whether every copy of every entity equals its authority, and is where it should be. A "no" is cheap to repeat; a
     * "yes" looks at all entities on all nodes. It does not depend on which invariants are on.
     */
    public boolean hasConverged() {
        if (unsettled() != null || (straggler != null && !hasConverged(straggler))) {
            return false;
        }
        boolean areEqual = !checks.run.isIgnored(CONVERGENCE) && checks.unsettled() == null;
        for (EntityWatch entity : entities.values()) {
            if (areEqual ? placements.misplaced(entity) != null : !hasConverged(entity)) {
                straggler = entity;
                return false;
            }
        }
        straggler = null;
        return true;
    }

    /** How the copies of some entity differ, or null if {@link #hasConverged}. */
    public @Nullable String divergence() {
        RunChecks.Unsettled unsettled = unsettled();
        if (unsettled != null) {
            return unsettled.explanation().get();
        }
        return hasConverged() || straggler == null ? null : divergence(straggler.id);
    }

    /** How the copies of an entity differ, key by key, or null. A failure that quotes it gets its story told. */
    public @Nullable String divergence(EntityId id) {
        EntityWatch entity = entities.get(id);
        if (entity == null || hasConverged(entity)) {
            return null;
        }
        NodeWatch misplaced = entity.checked.convergence.holds() ? placements.misplaced(entity) : null;
        return misplaced == null ? entity.checked.convergence.explain() : placements.explainPlace(entity, misplaced);
    }

    /** Adds what, apart from the state of its copies, must catch up in a cluster that never stops moving. */
    public void addGoals(List<CatchUp.Goal> goals) {
        durableCalls.addGoals(goals);
        for (EntityWatch entity : entities.values()) {
            CopyWatch authority = entity.authority();
            Version newest = entity.checked.newest();
            if (authority != null && authority.view.isPersistent()) {
                BooleanSupplier isStored = entity.records.allSoFarIsStored();
                long line = entity.line;
                goals.add(new CatchUp.Goal(
                        () -> isStored.getAsBoolean() || entity.line > line || entity.checked.hasEnded(),
                        () -> entity.name() + " is not being saved"));
            }
            for (NodeWatch node : nodes.values()) {
                CopyWatch copy = node.copies.get(entity.id);
                if (copy != null && newest != null && entity.callsOut.awaitedBy(copy, newest) != null) {
                    goals.add(new CatchUp.Goal(
                            () -> entity.callsOut.awaitedBy(copy, newest) == null,
                            () -> node.name + " has not had the RPCs of " + entity.name()));
                }
                if (placements.isMisplaced(entity, node)) {
                    goals.add(new CatchUp.Goal(
                            () -> nodes.get(node.name) != node || !placements.isMisplaced(entity, node),
                            () -> placements.explainPlace(entity, node)));
                }
            }
        }
        for (NodeWatch node : nodes.values()) {
            List<RpcCall> open = List.copyOf(node.openCalls);
            goals.add(new CatchUp.Goal(
                    () -> nodes.get(node.name) != node || open.stream().noneMatch(node.openCalls::contains),
                    () -> node.name + " is waiting for the outcome of a call"));
        }
    }

    /**
     * Makes the last checks, once the healed cluster has settled.
     *
     * @param isAtRest whether nothing is under way, which in a world that never stops moving is never so
     */
    public void settled(boolean isAtRest) {
        if (checks.run.areCheckersDetached()) {
            return;
        }
        long everyNode = (long) nodes.size() + recentlyGone;
        long clients = 0;
        for (NodeWatch node : nodes.values()) {
            clients += node.player == null ? 0 : 1;
        }
        for (NodeWatch node : nodes.values()) {
            node.checkTables(entities.size(), everyNode, hasForgedFrames ? everyNode : clients, isAtRest);
        }
        unreliableCalls.lastCheck();
        if (isAtRest) {
            for (EntityWatch entity : entities.values()) {
                entity.callsOut.atRest();
                entity.records.atRest();
            }
            durableCalls.atRest();
            sessions.atRest();
        }
    }

    @Nullable
    NodeWatch node(String name) {
        return nodes.get(name);
    }

    /** One of a player's running clients. */
    @Nullable
    NodeWatch clientOf(String player) {
        NodeWatch namesake = nodes.get(player);
        return namesake != null && player.equals(namesake.player)
                ? namesake
                : nodes.values().stream()
                        .filter(node -> player.equals(node.player))
                        .findFirst()
                        .orElse(null);
    }

    @Nullable
    EntityWatch entity(EntityId id) {
        return entities.get(id);
    }

    String nameOf(EntityId id) {
        EntityWatch entity = entities.get(id);
        return entity == null ? id.toString() : entity.name();
    }

    Collection<NodeWatch> nodes() {
        return nodes.values();
    }

    Collection<EntityWatch> entities() {
        return entities.values();
    }

    /** The watch for a new copy. */
    EntityWatch watch(CopyView view) {
        return entities.computeIfAbsent(
                view.entity().id(), id -> dormant.containsKey(id) ? dormant.remove(id) : new EntityWatch(this, view));
    }

    /** Forgets a despawned entity in time, so that memory does not grow with the length of a run. */
    void copyWent(EntityWatch entity) {
        long since = checks.world.now();
        if (entity.checked.copies().isEmpty() && entity.checked.hasEnded()) {
            entity.vacantSince = since;
            checks.after(RunChecks.MEMORY_NANOS, () -> {
                if (entity.vacantSince != since || !entity.checked.copies().isEmpty() || !entity.checked.hasEnded()) {
                    return;
                }
                if (entity.checked.isUnloaded()) {
                    entities.remove(entity.id);
                    holding.forget(entity);
                    dormant.put(entity.id, entity);
                } else {
                    forget(entity);
                    durableCalls.forget(entity.id);
                }
            });
        }
    }

    void afterATick(Runnable check) {
        checks.after(tickNanos + 1, check);
    }

    /** A connection, a lease or an entity's place is not as it was. */
    void disturbed() {
        disturbedAt = checks.world.now();
    }

    /** Whether nothing has been disturbed since then, and every stream is open at both ends and empty. */
    boolean hasBeenCalmSince(long time) {
        return disturbedAt < time && areStreamsEmpty();
    }

    boolean areStreamsEmpty() {
        Traffic sum = operator.traffic();
        return !hasForgedFrames && sum.keys() == 0 && sum.unread() == 0;
    }

    /** Whether no other node waits for anything, such as a connection or the store. */
    boolean isIdleBut(NodeWatch busy) {
        return nodes.values().stream().allMatch(node -> node == busy || node.isIdle());
    }

    void leased(String worker, int incarnation) {
        NodeWatch watch = nodes.get(worker);
        if (watch != null && incarnation > watch.incarnation) {
            watch.incarnation = incarnation;
            watch.isRevoked = false;
        }
    }

    void revoked(String worker, int incarnation) {
        checks.world.trace().note("coordinator", "lease", null, null, "ended the lease of " + worker, null);
        NodeWatch watch = nodes.get(worker);
        if (watch != null) {
            watch.isRevoked |= watch.incarnation == incarnation;
            watch.hasBeenRevoked = true;
        }
        checks.failed(worker);
    }

    /** Positions are noted only while there is a range, so a build that brings one finds them unknown. */
    private void followRanges() {
        boolean wasLimited = holding.isLimited();
        holding.follow(nodes.values());
        if (holding.isLimited() && !wasLimited) {
            entities.values().forEach(EntityWatch::forgetPlacings);
        }
    }

    private void forget(EntityWatch entity) {
        if (entities.remove(entity.id, entity)) {
            entity.checked.forget();
            keys.forget(entity);
            holding.forget(entity);
            if (entity.checked.isRecording()) {
                forgotten.put(entity.id, entity);
            }
        }
    }

    private boolean remove(String node, String why) {
        NodeWatch watch = nodes.remove(node);
        if (watch == null) {
            return false;
        }
        for (CopyWatch copy : watch.copies.values()) {
            copy.drop(why);
        }
        if (watch.isWorker()) {
            checks.failed(node);
        }
        disturbed();
        recentlyGone++;
        Caller caller = watch.caller;
        checks.after(RunChecks.MEMORY_NANOS, () -> {
            recentlyGone--;
            entities.values().forEach(entity -> entity.callsIn.forget(caller));
        });
        return true;
    }

    /** A saved entity cannot come back while the cluster has no worker, so then that is not waited for. */
    private RunChecks.@Nullable Unsettled unsettled() {
        RunChecks.Unsettled unsettled = checks.unsettled();
        boolean isFutile = unsettled != null
                && unsettled.invariant() == NO_LOST_WRITES
                && nodes.values().stream().allMatch(node -> node.incarnation == 0);
        return isFutile ? null : unsettled;
    }

    private boolean hasConverged(EntityWatch entity) {
        return entity.checked.convergence.holds() && placements.misplaced(entity) == null;
    }

    boolean isPlacedByEveryBuild(EntityId id) {
        return nodes.values().stream()
                .allMatch(node -> !node.isWorker() || requireNonNull(node.game).places(id));
    }
}

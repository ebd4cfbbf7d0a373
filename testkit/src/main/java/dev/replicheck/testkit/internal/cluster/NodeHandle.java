package dev.replicheck.testkit.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.copies.CopyHolder;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.link.RunningNode;
import dev.replicheck.runtime.internal.node.NodeEnvironment;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.runtime.internal.probe.Probe;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.simnet.internal.SimHost;
import dev.replicheck.testkit.cluster.ClusterNode;
import dev.replicheck.testkit.cluster.ClusterStore;
import dev.replicheck.testkit.cluster.RawConnection;
import dev.replicheck.testkit.internal.network.HostStream;
import dev.replicheck.testkit.internal.network.RawStream;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.store.SimulatedStore;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A host, and whichever process of one role runs on it at present. */
abstract class NodeHandle<N extends RunningNode> implements ClusterNode {
    final Run run;
    final NodeServices services;
    private final SimHost host;

    // The last process, until it is gone with all its traces. It is held under both of its types, since JDK 17 is slow
    // to cast one class to two interfaces in turn.
    private @Nullable N last;
    private @Nullable CopyHolder holder;
    private @Nullable HostEnvironment environment;

    private String absence = "has not started";
    private @Nullable Game lastStarted;
    private @Nullable SimulatedStore nextStore;
    private boolean wasEverOnProbation;

    /** What the next process runs. */
    Game installed;

    /** Whether the process may be refused through no fault of the runtime's. */
    boolean startedAmidWrongStores;

    /** Whether another process is to start as soon as this one has halted. */
    boolean comesBack;

    boolean isOnProbation;
    int starts;

    NodeHandle(Run run, NodeServices services, String name) {
        this.run = run;
        this.services = services;
        this.host = run.world().host(name);
        installed = services.builds.current();
    }

    abstract N create(Game game, NodeEnvironment environment);

    /** Starts the first process, and has the host start another at each restart. */
    final void launch() {
        host.onCrash(this::crashed);
        host.start(it -> run.world().scheduler().runAs(host.machine(), true, this::boot));
    }

    /** The name that the process knows itself by. */
    String processName() {
        return name();
    }

    Probe newProbe() {
        return services.watch.boot(name(), null, Wire.PROTOCOL, false);
    }

    /** Whether the test has set this node up to be refused, and it is, so that settling must not wait for it. */
    boolean isRefusedOnPurpose() {
        return false;
    }

    /** Whether the cluster has let the running process in, and it can do its job. */
    public boolean isReady() {
        N node = process();
        return node != null && node.isReady();
    }

    /** Whether the test has done something to the node that its process has yet to notice. */
    final boolean hasUnseenChange() {
        return host.machine().hasQueuedCalls();
    }

    /** The process is about to be lost in a crash, or has halted. */
    void ending(N node) {}

    /** Whether it is neither gone nor on its way out. One that crashes on its way out is restarted like any other. */
    boolean isStaying() {
        return isInPlay() && !comesBack;
    }

    final boolean takesPart() {
        return isStaying() && !isRefusedOnPurpose();
    }

    /** Starts to end the process in the way that loses least. */
    void stopGracefully() {
        N node = running();
        host.run(node::halt);
    }

    /** The whole cluster has moved to another build while it was down. */
    void redeployed(Game build) {
        installed = build;
    }

    /** Sets the build of the next process. From now on the node is expected to be admitted. */
    void install(Game build) {
        installed = build;
        isOnProbation = false;
    }

    /**
     * Lets the cluster refuse a node that the test gave a build of its own. That ends when the node is first admitted, so
     * that one which a later deploy shuts out is not excused.
     */
    final void beginProbation() {
        isOnProbation = true;
        if (!wasEverOnProbation) {
            wasEverOnProbation = true;
            run.world().afterEachEvent(() -> isOnProbation = isOnProbation && !isReady());
        }
    }

    @Override
    public final Game build() {
        return isRunning() ? requireNonNull(lastStarted) : installed;
    }

    @Override
    public final void upgrade(Game build) {
        services.deploys.upgrade(this, build);
    }

    /** Whether the last process is gone, with all its traces. */
    final boolean hasEnded() {
        return last == null;
    }

    /** Why the cluster has turned the running process away for good, if it has. */
    final @Nullable String finalRefusal() {
        N node = process();
        return node == null ? null : node.finalRefusal();
    }

    @Override
    public final String name() {
        return host.name();
    }

    @Override
    public final SimHost host() {
        return host;
    }

    @Override
    public final boolean isRunning() {
        return process() != null;
    }

    @Override
    public final void crash() {
        host.crash();
    }

    @Override
    public final void restart() {
        if (last == null && host.isUp() && !host.isPaused() && !host.machine().hasQueuedCalls()) {
            // The machine stays up, so that a goodbye still leaves it and its buffers are still counted.
            host.run(this::boot);
        } else {
            host.restart();
        }
    }

    @Override
    public final void pause() {
        host.pause();
    }

    @Override
    public final void resume() {
        host.resume();
    }

    @Override
    public final void stopReading() {
        host.stopReading();
    }

    @Override
    public final void resumeReading() {
        host.resumeReading();
    }

    @Override
    public final Optional<String> pendingWork() {
        N node = process();
        return Optional.ofNullable(node == null ? null : node.pendingWork());
    }

    @Override
    public final Map<String, Integer> census() {
        Map<String, Integer> census = new LinkedHashMap<>();
        N node = process();
        census.put("timers", environment == null ? 0 : environment.timers());
        census.put("channels", environment == null ? 0 : environment.openSockets());
        census.put("buffers", host.liveBuffers());
        census.put(
                "listeners", copies().stream().mapToInt(CopyView::listenerCount).sum());
        if (node != null) {
            node.census().forEach((name, size) -> census.merge(name, size, Integer::sum));
        }
        return Collections.unmodifiableMap(census);
    }

    @Override
    public final String toString() {
        return name();
    }

    /** Serves the roles that have it in their interface. */
    public final RawConnection connectRaw() {
        services.watch.hasForgedFrames = true;
        return RawStream.connect(run, name());
    }

    /** Serves the roles that have it in their interface. */
    public final void restartOn(ClusterStore wrongStore) {
        SimulatedStore store = ((LiveStore) wrongStore).store();
        if (this instanceof GatewayHandle) {
            throw new IllegalArgumentException(name() + " has no store: only workers and the coordinator do");
        }
        if (store == services.store) {
            throw new IllegalArgumentException("That is the cluster's own store: pass its blank() or its copy()");
        }
        if (services.wrongStores.entrySet().stream()
                .anyMatch(other -> other.getValue() == store && !other.getKey().equals(name()))) {
            throw new IllegalArgumentException("Another node has that store. Two that share one make a cluster of"
                    + " their own, which the invariants cannot follow");
        }
        nextStore = store;
        services.wrongStores.put(name(), store);
        restart();
    }

    /** Starts anew a process that has the wrong store, or was refused because the coordinator had. */
    final void mendStore() {
        boolean mustRestart = services.wrongStores.remove(name()) != null || (startedAmidWrongStores && !isReady());
        nextStore = null;
        startedAmidWrongStores = false;
        if (mustRestart && isRunning()) {
            restart();
        }
    }

    /** Serves the roles that have it in their interface. */
    public final void run(Runnable code) {
        N node = running();
        host.run(() -> {
            // A process that was paused may have halted before its turn came.
            if (!node.isHalted()) {
                node.run(code);
            }
        });
    }

    final @Nullable N process() {
        return last == null || last.isHalted() ? null : last;
    }

    final N running() {
        N node = process();
        if (node == null) {
            throw new IllegalStateException(name() + " " + absence());
        }
        return node;
    }

    /** Why there is no process, as the rest of a sentence about the node. */
    final String absence() {
        return last == null ? absence : "has stopped";
    }

    /** Whether code given to {@link #run} would run at once. */
    final boolean isAwake() {
        return isRunning() && !host.isPaused() && !host.machine().hasQueuedCalls();
    }

    /** False for a node that has left for good, or is on its way out. */
    final boolean isInPlay() {
        return !run.isRetired(host);
    }

    final @Nullable CopyView copy(EntityId id) {
        return holder == null || !isRunning() ? null : holder.copies().get(id);
    }

    final List<CopyView> copies() {
        return holder == null || !isRunning()
                ? List.of()
                : Collections.unmodifiableList(holder.copies().all());
    }

    final List<HostStream> streams() {
        return environment == null ? List.of() : environment.streams();
    }

    /** Halts the process at the end of a run, which must leave no timer behind. */
    final void shutDown() {
        N node = last;
        if (node != null) {
            run.world().scheduler().runAs(host.machine(), true, node::halt);
            finish(node);
        }
    }

    private void boot() {
        run.reinstate(host);
        starts++;
        comesBack = false;
        if (lastStarted != null && lastStarted != installed) {
            run.world().trace().remark(name(), null, "started on " + services.builds.nameOf(installed));
        }
        lastStarted = installed;
        if (nextStore == null) {
            services.wrongStores.remove(name());
        } else {
            run.world().trace().remark(name(), null, "started on the wrong store");
        }
        nextStore = null;
        startedAmidWrongStores = this instanceof WorkerHandle
                && (services.wrongStores.containsKey(name())
                        || services.wrongStores.containsKey(NodeHandles.COORDINATOR));
        environment = new HostEnvironment(run, services, host, processName(), newProbe(), this::closed);
        N node = create(installed, environment);
        last = node;
        holder = node instanceof CopyHolder it ? it : null;
        services.watch.created(name(), node, GameDefinition.of(installed));
        node.start();
    }

    // The process is still inside its last event, in which it may yet cancel timers.
    private void closed() {
        N closing = requireNonNull(last);
        if (!comesBack) {
            run.retire(host);
        }
        run.world().at(run.world().now(), "the end of " + name(), () -> {
            if (finish(closing) && comesBack) {
                restart();
            }
        });
    }

    private boolean finish(N ended) {
        if (ended != last) {
            return false;
        }
        int timers = requireNonNull(environment).timers();
        forgetProcess(ended, "has stopped");
        services.watch.stopped(name(), timers);
        return true;
    }

    private void crashed() {
        comesBack = false;
        if (last != null) {
            requireNonNull(environment).crashed();
            forgetProcess(last, "has crashed, and is down until it restarts");
            services.watch.crashed(name());
        }
    }

    private void forgetProcess(N node, String why) {
        ending(node);
        last = null;
        holder = null;
        environment = null;
        absence = why;
    }
}

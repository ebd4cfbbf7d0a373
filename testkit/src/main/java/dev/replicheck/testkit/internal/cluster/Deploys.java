package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.Game;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.run.Run;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves nodes to other builds as an orchestrator would: one at a time, each by a clean stop, and the next only once the
 * last is ready again. A worker drains first. If no other is there to take its entities, a spare one stands in.
 *
 * <p>A node that is down, or on its way out, only has the build installed for its next start.
 */
final class Deploys {
    // Plans store the kinds of moments, so these never change.
    private static final String STOP = "deploy.stop";
    private static final String START = "deploy.start";
    private static final String READY = "deploy.ready";

    private static final long POLL = 5 * Times.MILLISECOND;
    private static final long LONGEST_GOODBYE = Times.SECOND;

    private enum State {
        /** It waits for its turn, and a worker for another to take its entities. */
        WAITING,
        STOPPING,
        STARTING,
        DONE
    }

    private static final class Upgrade {
        final NodeHandle<?> node;
        final Game build;
        final long pauseAfter;
        State state = State.WAITING;
        int startsBefore;
        long traceEntry;

        Upgrade(NodeHandle<?> node, Game build, long pauseAfter) {
            this.node = node;
            this.build = build;
            this.pauseAfter = pauseAfter;
        }
    }

    private final Run run;
    private final World world;
    private final Builds builds;
    private final NodeHandles handles;
    private final Cluster cluster;
    private final Deque<Upgrade> queue = new ArrayDeque<>();
    private @Nullable WorkerHandle spare;
    private boolean isPolling;

    Deploys(Run run, Builds builds, NodeHandles handles, Cluster cluster) {
        this.run = run;
        this.world = run.world();
        this.builds = builds;
        this.handles = handles;
        this.cluster = cluster;
    }

    /** The servers that take part in the cluster, in the usual order of a deploy. */
    List<NodeHandle<?>> servers() {
        List<NodeHandle<?>> servers = new ArrayList<>();
        servers.add(handles.get(NodeHandles.COORDINATOR, CoordinatorHandle.class));
        servers.addAll(handles.gateways);
        handles.workers.stream()
                .filter(it -> it.isInPlay() && !it.isRefusedOnPurpose())
                .forEach(servers::add);
        return servers;
    }

    /** Takes the place of any deploy under way. Rolling out the current build again restarts every node. */
    void rollOut(Game build, List<NodeHandle<?>> nodes, long pauseNanos) {
        boolean isRestart = build == builds.current();
        builds.makeCurrent(build);
        queue.removeIf(upgrade -> upgrade.state == State.WAITING);
        for (NodeHandle<?> node : nodes) {
            if (isRestart || node.installed != build) {
                queue.add(new Upgrade(node, build, pauseNanos));
            }
        }
        poll();
    }

    void upgrade(NodeHandle<?> node, Game build) {
        if (node.isRunning() && node.isStaying()) {
            queue.add(new Upgrade(node, builds.add(build), 0));
            poll();
        } else {
            node.install(builds.add(build));
        }
    }

    /**
     * Ends every process at once, and starts those in play on another build. Workers with nothing to save or finish say
     * goodbye first, which loses the same as a power cut, and spares the new ones the wait for their leases to run out.
     */
    void redeploy(Game build) {
        List<NodeHandle<?>> nodes =
                handles.all.stream().filter(NodeHandle::isInPlay).toList();
        queue.forEach(upgrade -> world.trace().faultEnded(upgrade.traceEntry));
        queue.clear();
        spare = null;
        if (!world.scheduler().inEvent()) {
            stopIdleWorkers();
        }
        handles.all.forEach(NodeHandle::crash);
        builds.makeCurrent(build);
        handles.all.forEach(node -> node.redeployed(build));
        nodes.forEach(NodeHandle::restart);
    }

    boolean isIdle() {
        return queue.isEmpty();
    }

    @Nullable
    String waitingFor() {
        Upgrade upgrade = queue.peek();
        return upgrade == null
                ? null
                : "the deploy of " + builds.nameOf(upgrade.build) + " is waiting for " + upgrade.node
                        + switch (upgrade.state) {
                            case WAITING -> " to have another worker to drain to";
                            case STOPPING -> " to stop";
                            case STARTING, DONE -> " to be ready";
                        };
    }

    private void stopIdleWorkers() {
        List<WorkerHandle> workers = handles.workers.stream()
                .filter(it -> it.isRunning() && !it.isRefusedOnPurpose())
                .toList();
        boolean areIdle = servers().stream().allMatch(it -> it.pendingWork().isEmpty())
                && workers.stream().allMatch(WorkerHandle::canSpawn);
        if (areIdle) {
            // With these gone, nothing that could be saved happens while the workers leave.
            handles.clients.forEach(NodeHandle::crash);
            handles.gateways.forEach(NodeHandle::crash);
            workers.forEach(WorkerHandle::stop);
            run.clock()
                    .advanceUntil(() -> workers.stream().allMatch(NodeHandle::hasEnded), world.now() + LONGEST_GOODBYE);
        }
    }

    private void poll() {
        if (!isPolling) {
            isPolling = true;
            advance();
        }
    }

    private void advance() {
        Upgrade upgrade = queue.peek();
        if (upgrade == null) {
            isPolling = false;
            return;
        }
        upgrade.state = switch (upgrade.state) {
            case WAITING -> begin(upgrade);
            case STOPPING -> awaitStop(upgrade);
            case STARTING, DONE -> awaitStart(upgrade);
        };
        long delay = POLL;
        if (upgrade.state == State.DONE) {
            world.trace().faultEnded(upgrade.traceEntry);
            queue.remove(upgrade);
            delay += upgrade.pauseAfter;
            dismissSpare();
        }
        isPolling = !queue.isEmpty();
        if (isPolling) {
            world.at(world.now() + delay, "a deploy", this::advance);
        }
    }

    private State begin(Upgrade upgrade) {
        NodeHandle<?> node = upgrade.node;
        if (!node.isRunning() || !node.isStaying()) {
            node.install(upgrade.build);
            return State.DONE;
        }
        if (node instanceof WorkerHandle worker && worker.finalRefusal() == null && !hasHeir(worker)) {
            return State.WAITING;
        }
        String name = builds.nameOf(upgrade.build);
        upgrade.traceEntry = world.trace().faultStarted("deploy", List.of(node.name()), node + " moves to " + name);
        upgrade.startsBefore = node.starts;
        node.install(upgrade.build);
        node.comesBack = true;
        node.stopGracefully();
        world.moments().announce(STOP, node.name());
        return State.STOPPING;
    }

    private State awaitStop(Upgrade upgrade) {
        NodeHandle<?> node = upgrade.node;
        if (node.starts == upgrade.startsBefore) {
            return node.comesBack ? State.STOPPING : State.DONE;
        }
        world.moments().announce(START, node.name());
        return State.STARTING;
    }

    private State awaitStart(Upgrade upgrade) {
        NodeHandle<?> node = upgrade.node;
        if (!node.isRunning() || !node.isStaying()) {
            return State.DONE;
        } else if (!node.isReady()) {
            return State.STARTING;
        }
        world.moments().announce(READY, node.name());
        return State.DONE;
    }

    /** Whether the worker knows of another that can take its entities. If none is coming, it starts the spare. */
    private boolean hasHeir(WorkerHandle worker) {
        List<WorkerHandle> others = runningBeside(worker);
        if (others.isEmpty()) {
            spare = (WorkerHandle) cluster.addWorker();
        }
        return worker.isReady()
                && others.stream().anyMatch(it -> worker.node().workers().contains(it.name()));
    }

    private void dismissSpare() {
        if (spare != null && queue.isEmpty()) {
            if (spare.isRunning() && spare.isStaying() && !runningBeside(spare).isEmpty()) {
                spare.drain();
            }
            spare = null;
        }
    }

    private List<WorkerHandle> runningBeside(WorkerHandle worker) {
        return handles.workers.stream()
                .filter(it -> it != worker && it.isRunning() && it.takesPart())
                .toList();
    }
}

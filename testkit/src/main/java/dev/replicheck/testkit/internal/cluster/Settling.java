package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.link.RunningNode;
import dev.replicheck.runtime.internal.node.Traffic;
import dev.replicheck.testkit.internal.invariant.CatchUp;
import dev.replicheck.testkit.internal.invariant.RunChecks;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.watch.ClusterWatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Says whether a cluster has come to rest, or keeps up with a game that never does; and if not, what it waits for. */
final class Settling {
    private static final int MOST_NODES_SHOWN = 12;
    private static final long TIME_TO_COME_TO_REST = 2 * Times.SECOND;

    private final RunChecks checks;
    private final ClusterWatch watch;
    private final NodeHandles handles;
    private final AuthorityTasks tasks;
    private final Deploys deploys;
    private final CatchUp catchUp;
    private long readyAt = Long.MAX_VALUE;
    private long caughtUpAt = -1;
    private long activityThen;

    /** The node that was last found busy, which is the likeliest to be so again. */
    private @Nullable NodeHandle<?> straggler;

    Settling(RunChecks checks, ClusterWatch watch, NodeHandles handles, AuthorityTasks tasks, Deploys deploys) {
        this.deploys = deploys;
        this.checks = checks;
        this.watch = watch;
        this.handles = handles;
        this.tasks = tasks;
        catchUp = new CatchUp(checks, this::addGoals);
    }

    boolean isSettled() {
        return deploys.isIdle() && (isAtRest() || catchesUp()) && tasks.areDone();
    }

    /** How the copies of some entity differ, if they do. */
    @Nullable
    String divergence() {
        return unlessKeepingUp(watch.divergence());
    }

    @Nullable
    String divergence(EntityId entity) {
        return unlessKeepingUp(watch.divergence(entity));
    }

    void makeLastChecks() {
        watch.settled(isAtRest());
    }

    /** Gives up on convergence after a while, since a game's start-up may set something moving that never stops. */
    boolean hasStarted(GameDefinition game) {
        if (!isReady(game)) {
            readyAt = Long.MAX_VALUE;
            return false;
        }
        readyAt = Math.min(readyAt, checks.world.now());
        return isSettled() || checks.world.now() - readyAt > TIME_TO_COME_TO_REST;
    }

    String waitingFor() {
        String behind = catchUp.waitingFor();
        if (behind != null) {
            return behind;
        }
        List<String> waits = new ArrayList<>();
        for (NodeHandle<?> node : handles.all) {
            if (node.isRunning() && node.host().isPaused()) {
                waits.add(node + " is paused");
            } else if (!node.isRunning() && node.isInPlay()) {
                waits.add(node + " " + node.absence());
            }
            if (isShutOut(node)) {
                waits.add(node + ", on " + node.services.builds.nameOf(node.build()) + ", is shut out for good: "
                        + node.finalRefusal());
            } else if (!node.isRefusedOnPurpose()) {
                node.pendingWork().ifPresent(work -> waits.add(node + " is waiting for " + work));
            }
        }
        List<String> lines = new ArrayList<>(waits.subList(0, Math.min(waits.size(), MOST_NODES_SHOWN)));
        if (waits.size() > lines.size()) {
            lines.add("and " + (waits.size() - lines.size()) + " more");
        }
        Optional.ofNullable(deploys.waitingFor()).ifPresent(lines::add);
        lines.addAll(tasks.waitingFor());
        Traffic traffic = handles.traffic();
        if (traffic.keys() != 0) {
            lines.add("a connection is open at one end only");
        } else if (traffic.unread() != 0) {
            lines.add("messages are still under way");
        }
        String divergence = watch.divergence();
        if (divergence != null) {
            lines.add(0, divergence);
        }
        return String.join("\n", lines);
    }

    /** In a world that goes on moving, to have just caught up is as near to equal as copies get. Any wait can see it. */
    private @Nullable String unlessKeepingUp(@Nullable String divergence) {
        if (divergence == null || (caughtUpAt == checks.world.now() && activityThen == checks.activity())) {
            return null;
        }
        return checks.run.clock().lastWait().isPolling() && catchesUp() ? null : divergence;
    }

    private boolean catchesUp() {
        if (!catchUp.isDone()) {
            return false;
        }
        caughtUpAt = checks.world.now();
        activityThen = checks.activity();
        return true;
    }

    /** Only a node that keeps making work for itself may never be done with it, or a gateway that passes that work on. */
    private void addGoals(List<CatchUp.Goal> goals) {
        long activityBefore = checks.activity();
        for (NodeHandle<?> node : handles.all) {
            long before = watch.activityOf(node.name());
            BooleanSupplier isBusy = () -> node.isReady()
                    && (node instanceof GatewayHandle
                            ? checks.activity() > activityBefore
                            : watch.activityOf(node.name()) > before
                                    && (node instanceof ClientHandle || node.isStaying()));
            goals.add(new CatchUp.Goal(
                    () -> isDone(node) || isBusy.getAsBoolean(),
                    () -> node + " is waiting for "
                            + node.pendingWork()
                                    .orElse(
                                            isShutOut(node)
                                                    ? "nothing, since it is shut out: " + node.finalRefusal()
                                                    : "its host")));
        }
        goals.add(new CatchUp.Goal(() -> handles.traffic().keys() == 0, () -> "a connection is open at one end only"));
        watch.addGoals(goals);
    }

    private static boolean isDone(NodeHandle<?> node) {
        RunningNode process = node.process();
        return !node.hasUnseenChange()
                && !node.comesBack
                && (process == null
                        || (process.pendingWork() == null && process.finalRefusal() == null)
                        || node.isRefusedOnPurpose());
    }

    /** Such a node has given up, and so waits for nothing. */
    private static boolean isShutOut(NodeHandle<?> node) {
        return node.finalRefusal() != null && !node.isRefusedOnPurpose();
    }

    private boolean isReady(GameDefinition game) {
        List<WorkerHandle> workers = handles.workers;
        for (NodeHandle<?> node : handles.all) {
            if (!(node instanceof CoordinatorHandle || node.isReady())
                    || (node instanceof WorkerHandle worker
                            && worker.node().workers().size() != workers.size())) {
                return false;
            }
        }
        for (EntityId id : game.staticIds()) {
            if (workers.stream().allMatch(it -> it.copy(id) == null)) {
                return false;
            }
        }
        return true;
    }

    private boolean isAtRest() {
        Traffic traffic = handles.traffic();
        if (traffic.keys() != 0 || traffic.unread() != 0 || (straggler != null && !isDone(straggler))) {
            return false;
        }
        for (NodeHandle<?> node : handles.all) {
            if (!isDone(node)) {
                straggler = node;
                return false;
            }
        }
        return watch.hasConverged();
    }
}

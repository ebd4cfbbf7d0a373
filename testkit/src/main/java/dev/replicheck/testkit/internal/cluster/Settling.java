package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.node.RunningNode;
import dev.replicheck.runtime.internal.node.Traffic;
import dev.replicheck.testkit.internal.invariant.CatchUp;
import dev.replicheck.testkit.internal.invariant.StateInvariants;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.watch.ClusterWatch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Says whether a cluster has come to rest, or keeps up with a game that never does; and if not, what it waits for. */
final class Settling {
    private static final int MOST_NODES_SHOWN = 12;
    private static final long TIME_TO_COME_TO_REST = 2 * Times.SECOND;

    private final Deployment deployment;
    private final AuthorityTasks tasks;
    private final CatchUp catchUp;
    private long readyAt = Long.MAX_VALUE;

    Settling(Deployment deployment, AuthorityTasks tasks) {
        this.deployment = deployment;
        this.tasks = tasks;
        catchUp = new CatchUp(StateInvariants.ledgerOf(deployment.run()), this::addGoals);
    }

    boolean isSettled() {
        if (!isQuiet() || !deployment.watch().hasConverged()) {
            if (!catchUp.isDone()) {
                return false;
            }
            deployment.caughtUp();
        }
        tasks.dropThoseOfLostEntities();
        return tasks.waitingFor().isEmpty();
    }

    void makeLastChecks() {
        Map<String, Map<String, Integer>> censuses = new LinkedHashMap<>();
        for (NodeHandle<?> node : deployment.roster().all()) {
            RunningNode process = node.process();
            if (process != null) {
                censuses.put(node.name(), process.census());
            }
        }
        deployment.watch().settled(censuses, isQuiet() && deployment.watch().hasConverged());
    }

    /** Gives up on convergence after a while, since a game's start-up may set something moving that never stops. */
    boolean hasStarted() {
        if (!isReady()) {
            readyAt = Long.MAX_VALUE;
            return false;
        }
        readyAt = Math.min(readyAt, deployment.world().now());
        return isSettled() || deployment.world().now() - readyAt > TIME_TO_COME_TO_REST;
    }

    String waitingFor() {
        String behind = catchUp.waitingFor();
        if (behind != null) {
            return behind;
        }
        List<String> waits = new ArrayList<>();
        for (NodeHandle<?> node : deployment.roster().all()) {
            if (node.isRunning() && node.host().isPaused()) {
                waits.add(node + " is paused");
            } else if (!node.isRunning() && node.isInPlay()) {
                waits.add(node + " " + node.absence());
            }
            if (!node.isOutcast()) {
                node.pendingWork().ifPresent(work -> waits.add(node + " is waiting for " + work));
            }
        }
        List<String> lines = new ArrayList<>(waits.subList(0, Math.min(waits.size(), MOST_NODES_SHOWN)));
        if (waits.size() > lines.size()) {
            lines.add("and " + (waits.size() - lines.size()) + " more");
        }
        lines.addAll(tasks.waitingFor());
        Traffic traffic = traffic();
        if (traffic.keys() != 0) {
            lines.add("a connection is open at one end only");
        } else if (traffic.unread() != 0) {
            lines.add("messages are still under way");
        }
        String divergence = deployment.watch().divergence();
        if (divergence != null) {
            lines.add(0, divergence);
        }
        return String.join("\n", lines);
    }

    /** Only a node that keeps making work for itself may never be done with it. */
    private void addGoals(List<CatchUp.Goal> goals) {
        ClusterWatch watch = deployment.watch();
        for (NodeHandle<?> node : deployment.roster().all()) {
            long before = watch.activityOf(node.name());
            BooleanSupplier isBusy = () -> watch.activityOf(node.name()) > before
                    && (node instanceof WorkerHandle worker
                            ? worker.isReady() && worker.isStaying()
                            : node instanceof ClientHandle client && client.isConnected());
            goals.add(new CatchUp.Goal(
                    () -> isDone(node) || isBusy.getAsBoolean(),
                    () -> node + " is waiting for " + node.pendingWork().orElse("its host")));
        }
        goals.add(new CatchUp.Goal(() -> traffic().keys() == 0, () -> "a connection is open at one end only"));
        watch.addGoals(goals);
    }

    private static boolean isDone(NodeHandle<?> node) {
        return !node.hasNewsWaiting()
                && (node.pendingWork().isEmpty() || node.isOutcast())
                && !(node instanceof WorkerHandle worker && worker.isComingBack());
    }

    private boolean isReady() {
        NodeHandles roster = deployment.roster();
        List<WorkerHandle> workers = roster.workers();
        return workers.stream()
                        .allMatch(it -> it.isReady() && it.node().workers().size() == workers.size())
                && roster.gateways().stream().allMatch(GatewayHandle::isReady)
                && roster.clients().stream().allMatch(ClientHandle::isConnected)
                && GameDefinition.of(deployment.game()).staticIds().stream()
                        .allMatch(id -> workers.stream().anyMatch(it -> it.copy(id) != null));
    }

    private boolean isQuiet() {
        return deployment.roster().all().stream().allMatch(Settling::isDone)
                && traffic().equals(Traffic.NONE);
    }

    private Traffic traffic() {
        Traffic sum = Traffic.NONE;
        for (NodeHandle<?> node : deployment.roster().all()) {
            RunningNode process = node.process();
            if (process != null) {
                sum = sum.plus(process.traffic());
            }
        }
        return sum;
    }
}

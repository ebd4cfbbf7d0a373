package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.internal.Cores;
import dev.replicheck.runtime.internal.node.RunningNode;
import dev.replicheck.runtime.internal.node.Traffic;
import dev.replicheck.testkit.internal.plan.Times;
import java.util.ArrayList;
import java.util.List;

/** Says whether a cluster has come to rest, and if not, what it is waiting for. */
final class Settling {
    private static final int MOST_NODES_SHOWN = 12;
    private static final long TIME_TO_COME_TO_REST = 2 * Times.SECOND;

    private final Deployment deployment;
    private final Errands errands;
    private long readyAt = Long.MAX_VALUE;

    Settling(Deployment deployment, Errands errands) {
        this.deployment = deployment;
        this.errands = errands;
    }

    boolean isSettled() {
        if (!isQuiet() || !deployment.judge().hasConverged()) {
            return false;
        }
        errands.dropThoseOfLostEntities();
        return errands.waitingFor().isEmpty();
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
        lines.addAll(errands.waitingFor());
        Traffic traffic = traffic();
        if (traffic.keys() != 0) {
            lines.add("a connection is open at one end only");
        } else if (traffic.unread() != 0) {
            lines.add("messages are still under way. A game that never stops writing cannot settle");
        }
        String divergence = deployment.judge().divergence();
        if (divergence != null) {
            lines.add(0, divergence);
        }
        return String.join("\n", lines);
    }

    private boolean isReady() {
        Roster roster = deployment.roster();
        List<WorkerHandle> workers = roster.workers();
        return workers.stream()
                        .allMatch(it -> it.isReady() && it.node().workers().size() == workers.size())
                && roster.gateways().stream().allMatch(GatewayHandle::isReady)
                && roster.clients().stream().allMatch(ClientHandle::isConnected)
                && Cores.of(deployment.game()).staticIds().stream()
                        .allMatch(id -> workers.stream().anyMatch(it -> it.copy(id) != null));
    }

    private boolean isQuiet() {
        for (NodeHandle<?> node : deployment.roster().all()) {
            if (node.hasNewsWaiting()
                    || (node.pendingWork().isPresent() && !node.isOutcast())
                    || (node instanceof WorkerHandle worker && worker.isComingBack())) {
                return false;
            }
        }
        return traffic().equals(Traffic.NONE);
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

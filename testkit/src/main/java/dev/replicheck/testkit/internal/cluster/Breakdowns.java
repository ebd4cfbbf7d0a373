package dev.replicheck.testkit.internal.cluster;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.replicheck.simnet.internal.socket.Network;
import dev.replicheck.testkit.Fault;
import dev.replicheck.testkit.Step;
import dev.replicheck.testkit.cluster.ClusterNode;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.store.StoreFaults.Kind;
import java.time.Duration;
import java.util.function.Predicate;

/** The faults in which something of a cluster's stops working for a while. */
final class Breakdowns {
    private static final Duration BLINK = ofMillis(20);
    private static final Duration SHORT = ofSeconds(2);
    private static final Duration NEARLY_A_LEASE = ofSeconds(4);
    private static final Duration LONG = ofSeconds(20);
    private static final Duration SELDOM = ofSeconds(5);
    private static final Duration RARELY = ofSeconds(10);

    private final Deployment deployment;

    /** When the store has been healthy for as long as it last was not. A worker that reconnects waits for it to renew. */
    private long storeRestedAt;

    Breakdowns(Deployment deployment) {
        this.deployment = deployment;
    }

    Fault ofStore() {
        return storeFault("slow store", Kind.SLOW)
                .and(storeFault("reordering store", Kind.REORDERING))
                .and(storeFault("failing store", Kind.FAILING))
                .and(storeFault("lost store replies", Kind.LOSING_REPLIES))
                .every(SELDOM);
    }

    Fault crashes() {
        Fault restart = Fault.of("clean restart", step -> {
            WorkerHandle worker = worker(step, WorkerHandle::isStaying);
            step.describe("stop " + worker + " cleanly, and start it again");
            worker.cycle();
        });
        return crash("worker", WorkerHandle.class)
                .every(SELDOM)
                .and(crash("gateway", GatewayHandle.class)
                        .and(crash("coordinator", CoordinatorHandle.class))
                        .and(crash("client", ClientHandle.class))
                        .and(restart)
                        .every(RARELY));
    }

    Fault lostLeases() {
        Fault pause = Fault.of("pause worker", step -> {
            WorkerHandle worker = worker(step, it -> !it.host().isPaused());
            Duration length = step.duration(NEARLY_A_LEASE, LONG);
            step.describe("pause " + worker + lasting(length));
            worker.pause();
            step.undoAfter(length, worker::resume);
        });
        Fault cutOff = Fault.of("cut worker off", step -> {
            step.assume(!deployment.run().settings().onLoopback());
            WorkerHandle worker = worker(step, it -> true);
            Duration length = step.duration(NEARLY_A_LEASE, LONG);
            Network network = deployment.world().network();
            step.describe("cut " + worker + " off" + lasting(length));
            network.isolate(worker.host());
            step.undoAfter(length, () -> network.rejoin(worker.host()));
        });
        return pause.and(cutOff).every(RARELY);
    }

    private Fault storeFault(String name, Kind kind) {
        return Fault.of(name, step -> {
            Duration length = step.duration(BLINK, SHORT);
            long now = deployment.world().now();
            step.assume(now >= storeRestedAt);
            storeRestedAt = now + 2 * length.toNanos();
            step.describe(kind.text() + lasting(length));
            deployment.store().faults().start(kind, length.toNanos() / 2);
            step.undoAfter(length, deployment.store().faults()::end);
        });
    }

    private Fault crash(String role, Class<? extends ClusterNode> type) {
        return Fault.of("crash " + role, step -> {
            NodeHandle<?> node = step.pick(deployment.roster().all().stream()
                    .filter(it -> type.isInstance(it) && it.isRunning() && step.mayStrike(it.host()))
                    .toList());
            Duration length = step.duration(BLINK, LONG);
            step.describe("crash " + node + lasting(length));
            node.crash();
            step.undoAfter(length, () -> {
                if (!node.host().isUp() && node.isInPlay()) {
                    node.restart();
                }
            });
        });
    }

    private WorkerHandle worker(Step step, Predicate<WorkerHandle> suitable) {
        return step.pick(deployment.roster().workers().stream()
                .filter(it -> it.isRunning() && step.mayStrike(it.host()) && suitable.test(it))
                .toList());
    }

    private static String lasting(Duration length) {
        return " for " + Times.exact(length.toNanos());
    }
}

package dev.replicheck.testkit.internal.cluster;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.WorkerNode;
import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.Cores;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.testkit.Fault;
import dev.replicheck.testkit.Step;
import dev.replicheck.testkit.cluster.Cluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The faults that are part of a cluster's ordinary life, and may lose nothing: things move, come and go. */
final class Churn {
    private static final List<String> GUESTS = List.of("guest-1", "guest-2", "guest-3", "guest-4");
    private static final int MOST_EXTRA_WORKERS = 2;
    private static final Duration SELDOM = ofSeconds(3);

    private record Movable(String label, WorkerHandle from, Entity entity) {}

    private final Cluster cluster;
    private final Roster roster;
    private final int mostWorkers;

    Churn(Cluster cluster, Roster roster, int workersAtFirst) {
        this.cluster = cluster;
        this.roster = roster;
        this.mostWorkers = workersAtFirst + MOST_EXTRA_WORKERS;
    }

    Fault handovers() {
        return Fault.of("hand over", step -> {
            Movable moved = step.pick(movable(step), Movable::label);
            WorkerNode from = moved.from().node();
            String to = step.pick(from.workers().stream()
                    .filter(it -> !it.equals(from.name()))
                    .toList());
            step.assume(isMigratable(moved.entity()));
            step.describe("hand over " + moved.label() + " from " + from.name() + " to " + to);
            moved.from().run(() -> from.handOver(moved.entity(), to));
        });
    }

    Fault joins() {
        Fault join = Fault.of("join", step -> {
            String guest = step.pick(GUESTS.stream().filter(it -> !isHere(it)).toList());
            step.describe(guest + " joins");
            cluster.join(guest);
        });
        Fault leave = Fault.of("leave", step -> {
            String guest = step.pick(GUESTS.stream().filter(this::isHere).toList());
            step.describe(guest + " leaves");
            cluster.client(guest).leave();
        });
        return join.and(leave.every(ofSeconds(2)));
    }

    Fault reconnects() {
        return Fault.of("reconnect", step -> {
            ClientHandle client = step.pick(roster.clients().stream()
                    .filter(it -> it.isConnected() && step.mayStrike(it.host()))
                    .toList());
            step.describe(client + " reconnects");
            client.reconnect();
        });
    }

    Fault scaling() {
        Fault add = Fault.of("add worker", step -> {
            step.assume(staying().size() < mostWorkers);
            step.describe("add " + cluster.addWorker().name());
        });
        Fault drain = Fault.of("drain", step -> {
            List<WorkerHandle> staying = staying();
            step.assume(staying.size() > 1);
            WorkerHandle worker = step.pick(staying.stream()
                    .filter(it -> it.isRunning() && step.mayStrike(it.host()))
                    .toList());
            step.describe("drain " + worker);
            worker.drain();
        });
        return add.and(drain).every(SELDOM);
    }

    private List<Movable> movable(Step step) {
        Map<EntityId, Movable> byId = new TreeMap<>();
        for (WorkerHandle worker : roster.workers()) {
            if (worker.isAwake() && step.mayStrike(worker.host())) {
                for (CopyView copy : worker.copies()) {
                    if (copy.canWrite()) {
                        byId.put(copy.entity().id(), new Movable(copy.entity().name(), worker, copy.entity()));
                    }
                }
            }
        }
        Map<String, Integer> namesakes = new HashMap<>();
        List<Movable> labelled = new ArrayList<>();
        for (Movable each : byId.values()) {
            String label = Catalogue.label(each.label(), namesakes.merge(each.label(), 1, Integer::sum));
            labelled.add(new Movable(label, each.from(), each.entity()));
        }
        return labelled;
    }

    private static boolean isMigratable(Entity entity) {
        return requireNonNull(Cores.of(entity.get(NetBindingComponent.class)).replica())
                        .hooks()
                        .unmigratableChunk()
                == null;
    }

    private boolean isHere(String guest) {
        NodeHandle<?> node = roster.find(guest);
        return node != null && node.isInPlay();
    }

    private List<WorkerHandle> staying() {
        return roster.workers().stream()
                .filter(it -> it.isStaying() && !it.isOutcast())
                .toList();
    }
}

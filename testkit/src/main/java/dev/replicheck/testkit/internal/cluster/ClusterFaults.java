package dev.replicheck.testkit.internal.cluster;

import static dev.replicheck.testkit.internal.explore.FaultKinds.builtIn;
import static dev.replicheck.testkit.internal.explore.FaultKinds.strike;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.WorkerNode;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.internal.socket.Network;
import dev.replicheck.testkit.Fault;
import dev.replicheck.testkit.Faults;
import dev.replicheck.testkit.Step;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.ClusterNode;
import dev.replicheck.testkit.internal.explore.FaultCost;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.store.StoreFaults;
import dev.replicheck.testkit.internal.store.StoreFaults.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The kinds of fault that need a cluster. The first six are its ordinary life, in which things move, come and go: they
 * may lose nothing and stop no work. In the others something breaks down, at a {@link FaultCost} in downtime.
 */
final class ClusterFaults {
    /** The coordinator revokes a lease after 12 to 13 s of silence, and only then restores the worker's entities. */
    static final Duration REPLACING_A_WORKER = ofSeconds(13);

    /** A node that was cut off may be waiting for a connection to time out, or backing off, before it dials again. */
    private static final Duration REDIAL = ofSeconds(2);

    /** A node waits 2 s for the store's reply, of which some have passed when the fault ends. */
    private static final Duration ASKING_AGAIN = ofMillis(1_500);

    private static final Duration BLINK = ofMillis(20);
    private static final Duration SHORT = ofSeconds(2);
    private static final Duration NEARLY_A_LEASE = ofSeconds(4);
    private static final Duration PAST_SEVERAL_CHECKPOINTS = ofSeconds(6);
    private static final Duration LONG = ofSeconds(20);

    private static final Duration ALL_THE_TIME = ofSeconds(1);
    private static final Duration OFTEN = ofSeconds(2);
    private static final Duration NOW_AND_THEN = ofSeconds(3);
    private static final Duration SELDOM = ofSeconds(5);
    private static final Duration RARELY = ofSeconds(10);

    private static final List<String> GUESTS = List.of("guest-1", "guest-2", "guest-3", "guest-4");
    private static final List<String> ORDERS = List.of("coordinator first", "workers first");
    private static final int MOST_EXTRA_WORKERS = 2;

    private record Movable(String label, WorkerHandle from, Entity entity) {}

    private final Cluster cluster;
    private final Run run;
    private final StoreFaults store;
    private final NodeHandles handles;
    private final int mostWorkers;

    /** When the store has been healthy for as long as it last was not. A worker that reconnects waits for it to renew. */
    private long storeRestedAt;

    ClusterFaults(Cluster cluster, Run run, StoreFaults store, NodeHandles handles, int workersAtFirst) {
        this.cluster = cluster;
        this.run = run;
        this.store = store;
        this.handles = handles;
        mostWorkers = workersAtFirst + MOST_EXTRA_WORKERS;
    }

    Fault handovers() {
        return builtIn("hand over", ALL_THE_TIME, FaultCost.NONE, step -> {
            Movable moved = step.pick(movable(step), Movable::label);
            WorkerNode from = moved.from().node();
            List<String> others = new ArrayList<>(from.workers());
            others.remove(from.name());
            String to = step.pick(others);
            step.assume(requireNonNull(moved.from().copy(moved.entity().id())).canMigrate());
            step.describe("hand over " + moved.label() + " from " + from.name() + " to " + to);
            moved.from().run(() -> from.handOver(moved.entity(), to));
        });
    }

    Fault joins() {
        Fault join = builtIn("join", ALL_THE_TIME, FaultCost.NONE, step -> {
            String guest = step.pick(guests(false));
            step.describe(guest + " joins");
            cluster.join(guest);
        });
        Fault leave = builtIn("leave", OFTEN, FaultCost.NONE, step -> {
            String guest = step.pick(guests(true));
            step.describe(guest + " leaves");
            cluster.client(guest).leave();
        });
        return join.and(leave);
    }

    Fault reconnects() {
        return builtIn("reconnect", ALL_THE_TIME, FaultCost.NONE, step -> {
            ClientHandle client = pick(step, handles.clients, ClientHandle::isConnected);
            step.describe(client + " reconnects");
            client.reconnect();
        });
    }

    Fault lyingClients() {
        return builtIn("lie", NOW_AND_THEN, FaultCost.NONE, step -> {
            ClientHandle client = pick(step, handles.clients, it -> it.isConnected() && !it.isLying());
            Duration length = step.duration(ofMillis(500), SHORT);
            strike(
                    step,
                    "let " + client + " claim and ask for every entity",
                    length,
                    () -> client.startLying(guessIds()),
                    client::stopLying);
        });
    }

    Fault scaling() {
        Fault add = builtIn("add worker", NOW_AND_THEN, FaultCost.NONE, step -> {
            step.assume(stayingWorkers() < mostWorkers);
            step.describe("add " + cluster.addWorker().name());
        });
        Fault drain = builtIn("drain", NOW_AND_THEN, FaultCost.NONE, step -> {
            step.assume(stayingWorkers() > 1);
            WorkerHandle worker = pick(step, handles.workers, NodeHandle::takesPart);
            step.describe("drain " + worker);
            worker.drain();
        });
        return add.and(drain);
    }

    Fault deploys(Builds builds, Deploys deploys, List<Game> others) {
        List<Game> all = Stream.concat(Stream.of(builds.current()), others.stream())
                .map(builds::add)
                .distinct()
                .toList();
        Fault rollOut = builtIn("roll out", SELDOM, FaultCost.NONE, step -> {
            Game build = step.pick(allBut(all, builds.current()), builds::nameOf);
            String order = step.pick(ORDERS);
            Duration pause = step.duration(ofMillis(1), SHORT);
            List<NodeHandle<?>> nodes = within(step, deploys.servers(), it -> true);
            step.assume(!nodes.isEmpty());
            if (!order.equals(ORDERS.get(0))) {
                Collections.reverse(nodes);
            }
            step.describe("roll out " + builds.nameOf(build) + ", " + order + ", with " + Times.exact(pause.toNanos())
                    + " between nodes");
            deploys.rollOut(build, nodes, pause.toNanos());
        });
        Fault upgrade = builtIn("upgrade", NOW_AND_THEN, FaultCost.NONE, step -> {
            step.assume(deploys.isIdle());
            NodeHandle<?> node = step.pick(within(step, deploys.servers(), it -> true));
            Game build = step.pick(allBut(all, node.build()), builds::nameOf);
            step.describe("move " + node + " to " + builds.nameOf(build));
            node.upgrade(build);
        });
        return rollOut.and(upgrade);
    }

    Fault ofStore() {
        Fault stall = builtIn(
                "stalled store",
                RARELY,
                FaultCost.outage(PAST_SEVERAL_CHECKPOINTS, ZERO),
                step -> upsetStore(step, Kind.STALLED, step.duration(PAST_SEVERAL_CHECKPOINTS, LONG)));
        return storeFault("slow store", Kind.SLOW, ZERO)
                .and(storeFault("reordering store", Kind.REORDERING, ZERO))
                .and(storeFault("failing store", Kind.FAILING, ZERO))
                .and(storeFault("lost store replies", Kind.LOSING_REPLIES, ASKING_AGAIN))
                .and(stall);
    }

    Fault crashes() {
        Fault restart = builtIn("clean restart", RARELY, FaultCost.outage(ZERO, ofSeconds(1)), step -> {
            WorkerHandle worker = pick(step, handles.workers, WorkerHandle::isStaying);
            step.describe("stop " + worker + " cleanly, and start it again");
            worker.cycle();
        });
        return crash("worker", WorkerHandle.class, SELDOM, FaultCost.outage(REPLACING_A_WORKER, ZERO))
                .and(crash("gateway", GatewayHandle.class, RARELY, FaultCost.outage(BLINK, REDIAL)))
                .and(crash("coordinator", CoordinatorHandle.class, RARELY, FaultCost.outage(BLINK, REDIAL)))
                .and(crash("client", ClientHandle.class, RARELY, FaultCost.outage(BLINK, ofMillis(500))))
                .and(restart);
    }

    Fault lostLeases() {
        FaultCost cost = FaultCost.outage(NEARLY_A_LEASE, ofMillis(500));
        Fault pause = builtIn("pause worker", RARELY, cost, step -> {
            WorkerHandle worker = pick(step, handles.workers, it -> true);
            strike(step, "pause " + worker, step.duration(NEARLY_A_LEASE, LONG), worker::pause, worker::resume);
        });
        Fault cutOff = builtIn("cut worker off", RARELY, cost, step -> {
            step.assume(!run.settings().onLoopback());
            Host host = pick(step, handles.workers, it -> true).host();
            Duration length = step.duration(NEARLY_A_LEASE, LONG);
            Network network = run.world().network();
            strike(
                    step,
                    "cut " + host.name() + " off",
                    length,
                    () -> network.isolate(host),
                    () -> network.rejoin(host));
        });
        return pause.and(cutOff);
    }

    Fault all() {
        return Stream.of(
                        joins(),
                        reconnects(),
                        lyingClients(),
                        scaling(),
                        ofStore(),
                        crashes(),
                        lostLeases(),
                        Faults.partitions(),
                        Faults.longPartitions(),
                        Faults.resets(),
                        Faults.holds(),
                        Faults.halfOpenConnections(),
                        Faults.pauses(),
                        Faults.longPauses(),
                        Faults.clockDrift(),
                        Faults.slowHosts(),
                        Faults.thinLinks(),
                        Faults.stalledReaders())
                .reduce(handovers(), Fault::and);
    }

    private Fault storeFault(String name, Kind kind, Duration recovery) {
        return builtIn(
                name,
                SELDOM,
                FaultCost.outage(BLINK, recovery),
                step -> upsetStore(step, kind, step.duration(BLINK, SHORT)));
    }

    private void upsetStore(Step step, Kind kind, Duration length) {
        long now = run.world().now();
        step.assume(now >= storeRestedAt);
        storeRestedAt = now + 2 * length.toNanos();
        strike(step, kind.text, length, () -> store.start(kind, length.toNanos() / 2), store::end);
    }

    private Fault crash(String role, Class<? extends ClusterNode> type, Duration usualGap, FaultCost cost) {
        return builtIn("crash " + role, usualGap, cost, step -> {
            NodeHandle<?> node = pick(step, handles.all, type::isInstance);
            strike(step, "crash " + node, step.duration(BLINK, LONG), node::crash, () -> {
                if (!node.host().isUp() && node.isInPlay()) {
                    node.restart();
                }
            });
        });
    }

    /** One of the running nodes that suit, and that the step may strike. */
    private static <N extends NodeHandle<?>> N pick(Step step, Collection<N> nodes, Predicate<N> suits) {
        return step.pick(within(step, nodes, it -> it.isRunning() && suits.test(it)));
    }

    private static <N extends NodeHandle<?>> List<N> within(Step step, Collection<N> nodes, Predicate<N> suits) {
        List<N> options = new ArrayList<>();
        for (N node : nodes) {
            if (suits.test(node) && step.mayStrike(node.host())) {
                options.add(node);
            }
        }
        return options;
    }

    /** With only one build, a deploy is a restart. */
    private static List<Game> allBut(List<Game> builds, Game present) {
        return builds.stream().filter(it -> it != present || builds.size() == 1).toList();
    }

    /** Ids are serial numbers, so a client that counts finds them all, and those that come next. */
    private Set<EntityId> guessIds() {
        Set<EntityId> ids = new TreeSet<>();
        for (WorkerHandle worker : handles.workers) {
            for (CopyView copy : worker.copies()) {
                ids.add(copy.entity().id());
                ids.add(new EntityId(copy.entity().id().value() + 1));
            }
        }
        return ids;
    }

    private List<Movable> movable(Step step) {
        Map<EntityId, Movable> byId = new TreeMap<>();
        for (WorkerHandle worker : handles.workers) {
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
            int nth = namesakes.merge(each.label, 1, Integer::sum);
            labelled.add(nth == 1 ? each : new Movable(TrackedEntities.label(each.label, nth), each.from, each.entity));
        }
        return labelled;
    }

    private List<String> guests(boolean here) {
        List<String> guests = new ArrayList<>();
        for (String guest : GUESTS) {
            NodeHandle<?> node = handles.find(guest);
            if (here == (node != null && node.isInPlay())) {
                guests.add(guest);
            }
        }
        return guests;
    }

    private int stayingWorkers() {
        int staying = 0;
        for (WorkerHandle worker : handles.workers) {
            staying += worker.takesPart() ? 1 : 0;
        }
        return staying;
    }
}

package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.simnet.LinkProfile;
import dev.replicheck.testkit.Fault;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.ClusterAssert;
import dev.replicheck.testkit.cluster.ClusterNode;
import dev.replicheck.testkit.cluster.ClusterStore;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Server;
import dev.replicheck.testkit.cluster.Wiretap;
import dev.replicheck.testkit.cluster.Worker;
import dev.replicheck.testkit.internal.explore.SlowReplacements;
import dev.replicheck.testkit.internal.invariant.RunChecks;
import dev.replicheck.testkit.internal.network.NodeNetwork;
import dev.replicheck.testkit.internal.run.Ending;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.store.SimulatedStore;
import dev.replicheck.testkit.internal.watch.ClusterWatch;
import dev.replicheck.testkit.internal.wiretap.Taps;
import dev.replicheck.testkit.internal.wiretap.WireDescriber;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A running cluster: the wiring of its parts. */
final class LiveCluster implements Cluster {
    final Settling settling;
    private final Run run;
    private final NodeServices services;
    private final NodeHandles handles = new NodeHandles();
    private final TrackedEntities entities;
    private final Builds builds;
    private final Deploys deploys;
    private final ClusterFaults faults;
    private final @Nullable LinkProfile clientLinks;

    LiveCluster(Run run, Game game, @Nullable LinkProfile clientLinks, int gateways, int workers) {
        NodeNetwork.prepare(run);
        this.run = run;
        this.clientLinks = clientLinks;

        SimulatedStore store = new SimulatedStore(run.world());
        ClusterWatch watch = new ClusterWatch(run, GameDefinition.of(game), store.contents, handles);
        AuthorityTasks tasks = new AuthorityTasks(run.world(), handles);
        builds = new Builds(game);
        deploys = new Deploys(run, builds, handles, this);
        services = new NodeServices(builds, store, watch, deploys);
        settling = new Settling(RunChecks.of(run), watch, handles, tasks, deploys);
        entities = new TrackedEntities(
                handles, store.contents, tasks, settling, run, new Counterparts(run.world(), builds));
        faults = new ClusterFaults(this, run, store.faults, handles, workers);

        run.arguments().name("node", ClusterNode.class, ClusterNode::name, handles::find);
        run.arguments().name("entity", Replicas.class, Object::toString, entities::labelled);
        run.arguments().addCodec(builds);
        if (run.world().trace().isRecording()) {
            run.world().trace().addDescriber(new WireDescriber(watch)::describe);
        }
        run.ending().onHeal(() -> {
            store.faults.endAll();
            for (NodeHandle<?> node : List.copyOf(handles.all)) {
                node.mendStore();
            }
        });
        run.ending().settleWhen("I2 (convergence)", settling::isSettled, settling::waitingFor);
        run.ending().eventually("I15 (placement)", Ending.EVENTUAL_BOUND, watch.placements::check);
        run.ending().lastCheck(settling::makeLastChecks);
        run.ending().onShutdown(() -> handles.all.forEach(NodeHandle::shutDown));

        handles.launch(new CoordinatorHandle(run, services));
        for (int number = 1; number <= gateways; number++) {
            handles.launch(new GatewayHandle(run, services, number));
        }
        for (int i = 0; i < workers; i++) {
            launchWorker(null);
        }
    }

    /** Waits for the cluster alone, since the test's own conditions for settling may need it to have started. */
    void awaitStart() {
        GameDefinition game = GameDefinition.of(builds.current());
        run.ending().settle("the cluster starts", () -> settling.hasStarted(game), settling::waitingFor);
    }

    @Override
    public Server coordinator() {
        return handles.get(NodeHandles.COORDINATOR, Server.class);
    }

    @Override
    public Worker worker(int number) {
        return handles.get(WorkerHandle.nameOf(number), Worker.class);
    }

    @Override
    public List<Worker> workers() {
        return NodeHandles.inPlay(handles.workers, Worker.class);
    }

    @Override
    public Server gateway(int number) {
        return handles.get(GatewayHandle.nameOf(number), GatewayHandle.class);
    }

    @Override
    public List<Server> gateways() {
        return List.copyOf(handles.gateways);
    }

    @Override
    public Client client(String name) {
        return handles.get(name, Client.class);
    }

    @Override
    public List<Client> clients() {
        return NodeHandles.inPlay(handles.clients, Client.class);
    }

    @Override
    public List<ClusterNode> nodes() {
        return Stream.of(List.of(coordinator()), gateways(), workers(), clients())
                .<ClusterNode>flatMap(List::stream)
                .toList();
    }

    @Override
    public Worker addWorker() {
        return launchWorker(null);
    }

    @Override
    public Worker addWorker(Game otherBuild) {
        return launchWorker(otherBuild);
    }

    @Override
    public Client join(String player) {
        return join(PlayerSpec.named(player));
    }

    @Override
    public Client join(Player player) {
        PlayerSpec spec = (PlayerSpec) player;
        ClientHandle returning = handles.find(spec.host()) instanceof ClientHandle known ? known : null;
        if (returning == null ? run.world().findHost(spec.host()) != null : returning.isInPlay()) {
            throw new IllegalArgumentException(
                    returning == null
                            ? "A player cannot be called " + spec.host() + ", since a host has that name"
                            : spec.host()
                                    + " has joined already. For a second client of one player, use Player.device().");
        }
        ClientHandle client = returning == null ? new ClientHandle(run, services, handles, spec) : returning;
        LinkProfile links = spec.ownLinks() == null ? clientLinks : spec.ownLinks();
        if (links != null) {
            run.world().network().profile(client.host(), links);
        }
        if (returning == null) {
            handles.launch(client);
        } else {
            client.joinAgain(spec);
        }
        return client;
    }

    @Override
    public void redeploy(Game newBuild) {
        deploys.redeploy(newBuild);
    }

    @Override
    public void rollOut(Game build) {
        deploys.rollOut(build, deploys.servers(), 0);
    }

    @Override
    public void rollBack() {
        rollOut(builds.previous());
    }

    @Override
    public <T extends Component> Replicas<T> spawn(String name, Class<T> type) {
        return spawn(Spawn.of(name, type));
    }

    @Override
    public <T extends Component> Replicas<T> spawn(Spawn<T> spawn) {
        return entities.spawn(spawn);
    }

    @Override
    public <T extends Component> Replicas<T> findOrSpawn(Spawn<T> spawn) {
        return entities.findOrSpawn(spawn);
    }

    @Override
    public <T extends Component> Replicas<T> keyed(String key, Class<T> type) {
        return entities.keyed(key, type);
    }

    @Override
    public boolean canSpawn() {
        return entities.canSpawn();
    }

    @Override
    public <T extends Component> Replicas<T> find(String name, Class<T> type) {
        return entities.find(name, type);
    }

    @Override
    public <T extends Component> Optional<Replicas<T>> find(EntityRef<T> ref, Class<T> type) {
        return entities.find(ref.id(), type);
    }

    @Override
    public <T extends Component> List<Replicas<T>> all(Class<T> type) {
        return entities.all(type);
    }

    @Override
    public void handOver(Replicas<?> entity, Worker to) {
        LiveReplicas.of(entity).handOver((WorkerHandle) to);
    }

    @Override
    public void tick() {
        run.clock().advanceBy(builds.current().tickPeriod().toNanos());
    }

    @Override
    public void settle() {
        run.ending().settle(Ending.SETTLE_BOUND);
    }

    @Override
    public ClusterStore store() {
        return new LiveStore(services.store);
    }

    @Override
    public Wiretap tap() {
        run.requireSimulatedNetwork("a wiretap");
        Taps taps = services.taps;
        return taps.open(() ->
                handles.all.forEach(node -> node.streams().forEach(stream -> taps.attach(node.name(), stream))));
    }

    @Override
    public Fault handovers() {
        return faults.handovers();
    }

    @Override
    public Fault joins() {
        return faults.joins();
    }

    @Override
    public Fault reconnects() {
        return faults.reconnects();
    }

    @Override
    public Fault lyingClients() {
        return faults.lyingClients();
    }

    @Override
    public Fault scaling() {
        return faults.scaling();
    }

    @Override
    public Fault deploys(Game... otherBuilds) {
        return faults.deploys(builds, deploys, List.of(otherBuilds));
    }

    @Override
    public Fault storeFaults() {
        return faults.ofStore();
    }

    @Override
    public Fault crashes() {
        return faults.crashes();
    }

    @Override
    public Fault lostLeases() {
        return faults.lostLeases();
    }

    @Override
    public Fault everyFault() {
        return faults.all();
    }

    @Override
    public ClusterAssert assertThat() {
        return new ClusterAssert(this);
    }

    @Override
    public String toString() {
        return "a cluster of " + nodes();
    }

    private WorkerHandle launchWorker(@Nullable Game ownBuild) {
        WorkerHandle worker = new WorkerHandle(run, services, handles.workers.size() + 1, ownBuild, entities);
        SlowReplacements.of(run).add(worker.host(), ClusterFaults.REPLACING_A_WORKER);
        handles.launch(worker);
        return worker;
    }
}

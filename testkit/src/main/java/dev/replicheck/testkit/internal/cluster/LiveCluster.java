package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.internal.game.SpawnRecipe;
import dev.replicheck.runtime.internal.probe.CopyView;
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
import dev.replicheck.testkit.internal.network.NodeNetwork;
import dev.replicheck.testkit.internal.run.Ending;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.wiretap.Taps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A running cluster: the wiring of its parts. */
final class LiveCluster implements Cluster {
    private final Run run;
    private final Deployment deployment;
    private final NodeHandles roster;
    private final TrackedEntities catalogue;
    private final Settling settling;
    private final ClusterFaults faults;
    private final @Nullable LinkProfile clientLinks;

    LiveCluster(Run run, Game game, @Nullable LinkProfile clientLinks, int gateways, int workers) {
        NodeNetwork.prepare(run);
        this.run = run;
        this.clientLinks = clientLinks;
        deployment = new Deployment(run, game);
        roster = deployment.roster();
        AuthorityTasks tasks = new AuthorityTasks(run.world(), roster);
        catalogue = new TrackedEntities(deployment, tasks);
        settling = new Settling(deployment, tasks);
        faults = new ClusterFaults(this, deployment, workers);

        ClusterArguments.register(deployment, catalogue);
        run.ending().onHeal(deployment.store().faults()::endAll);
        run.ending().settleWhen("I2 (convergence)", settling::isSettled, settling::waitingFor);
        run.ending().lastCheck(settling::makeLastChecks);
        run.ending().onShutdown(() -> roster.all().forEach(NodeHandle::shutDown));

        new CoordinatorHandle(deployment).launch();
        for (int number = 1; number <= gateways; number++) {
            new GatewayHandle(deployment, number).launch();
        }
        for (int i = 0; i < workers; i++) {
            launchWorker(null);
        }
    }

    /** Waits for the cluster alone, since the test's own conditions for settling may need it to have started. */
    void awaitStart() {
        run.ending().settle("the cluster starts", settling::hasStarted, settling::waitingFor);
    }

    @Nullable
    String divergence() {
        return deployment.hasJustCaughtUp() ? null : deployment.watch().divergence();
    }

    @Override
    public Server coordinator() {
        return roster.get(NodeHandles.COORDINATOR, Server.class);
    }

    @Override
    public Worker worker(int number) {
        return roster.get(WorkerHandle.nameOf(number), Worker.class);
    }

    @Override
    public List<Worker> workers() {
        return roster.workers().stream()
                .filter(NodeHandle::isInPlay)
                .map(Worker.class::cast)
                .toList();
    }

    @Override
    public Server gateway(int number) {
        return roster.get(GatewayHandle.nameOf(number), GatewayHandle.class);
    }

    @Override
    public List<Server> gateways() {
        return List.copyOf(roster.gateways());
    }

    @Override
    public Client client(String name) {
        return roster.get(name, Client.class);
    }

    @Override
    public List<Client> clients() {
        return roster.clients().stream()
                .filter(NodeHandle::isInPlay)
                .map(Client.class::cast)
                .toList();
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
        ClientHandle returning = roster.find(spec.host()) instanceof ClientHandle known ? known : null;
        if (returning == null ? run.world().findHost(spec.host()) != null : returning.isInPlay()) {
            throw new IllegalArgumentException(
                    returning == null
                            ? "A player cannot be called " + spec.host() + ", since a host has that name"
                            : spec.host()
                                    + " has joined already. For a second client of one player, use Player.device().");
        }
        ClientHandle client = returning == null ? new ClientHandle(deployment, spec) : returning;
        LinkProfile links = spec.ownLinks() == null ? clientLinks : spec.ownLinks();
        if (links != null) {
            run.world().network().profile(client.host(), links);
        }
        if (returning == null) {
            client.launch();
        } else {
            client.joinAgain(spec);
        }
        return client;
    }

    @Override
    public void redeploy(Game newBuild) {
        List<ClusterNode> nodes = nodes();
        roster.all().forEach(ClusterNode::crash);
        deployment.replace(newBuild);
        nodes.forEach(ClusterNode::restart);
    }

    @Override
    public <T extends Component> Replicas<T> spawn(String name, Class<T> type) {
        return spawn(Spawn.of(name, type));
    }

    @Override
    public <T extends Component> Replicas<T> spawn(Spawn<T> spawn) {
        SpawnRecipe<T> recipe = SpawnRecipe.of(spawn);
        WorkerHandle named = recipe.worker() == null ? null : roster.get(recipe.worker(), WorkerHandle.class);
        WorkerHandle worker = named != null && canSpawn(named) ? named : spawner();
        List<Replicas<T>> spawned = new ArrayList<>();
        worker.run(() -> {
            CopyView copy = worker.copy(worker.node().spawn(spawn).entity().id());
            if (copy == null) {
                throw new IllegalStateException(recipe.name() + " despawned itself while it was being spawned");
            }
            spawned.add(catalogue.replicas(copy, recipe.type()));
        });
        return spawned.get(0);
    }

    @Override
    public boolean canSpawn() {
        return roster.workers().stream().anyMatch(LiveCluster::canSpawn);
    }

    @Override
    public <T extends Component> Replicas<T> find(String name, Class<T> type) {
        Collection<CopyView> copies = catalogue.copiesWith(type);
        return copies.stream()
                .filter(copy -> copy.entity().name().equals(name))
                .findFirst()
                .map(copy -> catalogue.replicas(copy, type))
                .orElseThrow(() -> new IllegalArgumentException(
                        "No worker holds a " + type.getSimpleName() + " called " + name + ". They hold "
                                + copies.stream()
                                        .map(copy -> copy.entity().name())
                                        .distinct()
                                        .limit(20)
                                        .toList()));
    }

    @Override
    public <T extends Component> Optional<Replicas<T>> find(EntityRef<T> ref, Class<T> type) {
        return catalogue.find(ref.id(), type);
    }

    @Override
    public <T extends Component> List<Replicas<T>> all(Class<T> type) {
        return catalogue.copiesWith(type).stream()
                .map(copy -> catalogue.replicas(copy, type))
                .toList();
    }

    @Override
    public void handOver(Replicas<?> entity, Worker to) {
        LiveReplicas.of(entity).handOver((WorkerHandle) to);
    }

    @Override
    public void tick() {
        run.advanceTo(run.world().now() + deployment.game().tickPeriod().toNanos());
    }

    @Override
    public void settle() {
        run.ending().settle(Ending.SETTLE_BOUND);
    }

    @Override
    public ClusterStore store() {
        return new LiveStore(deployment.store());
    }

    @Override
    public Wiretap tap() {
        run.requireSimulatedNetwork("a wiretap");
        Taps taps = deployment.taps();
        return taps.open(() ->
                roster.all().forEach(node -> node.channels().forEach(channel -> taps.attach(node.name(), channel))));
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
    public Fault scaling() {
        return faults.scaling();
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
        WorkerHandle worker =
                new WorkerHandle(deployment, roster.workers().size() + 1, ownBuild, catalogue::rememberCopiesOn);
        SlowReplacements.of(run).add(worker.host(), ClusterFaults.REPLACING_A_WORKER);
        worker.launch();
        return worker;
    }

    private WorkerHandle spawner() {
        return roster.workers().stream()
                .filter(LiveCluster::canSpawn)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("No worker can spawn now: each is down, paused, leaving or"
                        + " without a lease. Give an action that spawns the precondition when(cluster::canSpawn)."));
    }

    private static boolean canSpawn(WorkerHandle worker) {
        return worker.isAwake() && worker.isStaying() && worker.isReady();
    }
}

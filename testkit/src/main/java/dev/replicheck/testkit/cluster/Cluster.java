package dev.replicheck.testkit.cluster;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.slice.Slice;
import dev.replicheck.simnet.LinkProfile;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.Fault;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.internal.cluster.ClusterBuilder;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.assertj.core.api.AssertProvider;

/**
 * A coordinator, workers, gateways and clients that run a game on a simulation's hosts, with every invariant checked.
 *
 * <p>Only {@link #settle}, {@link #tick}, {@link #redeploy} and {@link Builder#start} advance time. Every other call starts its work and
 * returns, so it can also be made in an action. Hosts are called {@code coordinator}, {@code worker-1}, {@code
 * gateway-1} and so on, and a client's is named after its player.
 */
public interface Cluster extends AssertProvider<ClusterAssert> {
    /** Describes a cluster of one worker and one gateway on a LAN, with no players. */
    static Builder of(Game game) {
        return new ClusterBuilder(game);
    }

    /** The node that grants authority. */
    Server coordinator();

    /** A worker by its number, from 1. */
    Worker worker(int number);

    /** The workers that have not left for good, those that are down included. */
    List<Worker> workers();

    /** A gateway by its number, from 1. */
    Server gateway(int number);

    /** All gateways. */
    List<Server> gateways();

    /** A client by its name, also after it has left. */
    Client client(String name);

    /** The clients that have not left, in the order in which they first joined. */
    List<Client> clients();

    /** The coordinator, the gateways, the workers and the clients. */
    List<ClusterNode> nodes();

    /** Starts one more worker. */
    Worker addWorker();

    /** Starts a worker that runs another build of the game. Settling does not fail if it is refused. */
    Worker addWorker(Game otherBuild);

    /** Starts a player's client. One who has left can join again, and gets the same handle. */
    Client join(String player);

    /** As {@link #join(String)}, with a gateway, links, a protocol or a build of its own. */
    Client join(Player player);

    /**
     * Ends every process at once, and starts them all on another build of the game. Only the store survives.
     *
     * <p>Called in a test's body while no server has work pending, it first lets the workers give up their leases, which
     * takes a few milliseconds. Otherwise it is a power cut, and saved entities return after 13 seconds.
     */
    void redeploy(Game newBuild);

    /**
     * Starts a rolling deploy, which {@linkplain ClusterNode#upgrade upgrades} the coordinator, each gateway and each
     * worker in turn. Clients keep their builds; players who join from now on, and new workers, get this one. It
     * takes the place of any deploy under way, and settling waits for it.
     */
    void rollOut(Game build);

    /** Rolls out the build that the last deploy replaced. Nodes that still run that one are left alone. */
    void rollBack();

    /** Spawns an entity of one component. */
    <T extends Component> Replicas<T> spawn(String name, Class<T> type);

    /**
     * Spawns an entity now: on the worker that it names if that one can, and otherwise on the first that can.
     *
     * @throws IllegalStateException unless {@link #canSpawn}
     */
    <T extends Component> Replicas<T> spawn(Spawn<T> spawn);

    /**
     * Has a worker {@link dev.replicheck.runtime.WorkerNode#findOrSpawn find, load or spawn} the entity whose key is the
     * spawn's name. That takes time, and code for its authority waits for it. The worker is chosen as for a spawn.
     *
     * @throws IllegalStateException unless {@link #canSpawn}
     */
    <T extends Component> Replicas<T> findOrSpawn(Spawn<T> spawn);

    /** Whichever entity has this key, now or later. It loads nothing, and follows the entity through unloads and loads. */
    <T extends Component> Replicas<T> keyed(String key, Class<T> type);

    /** Whether some worker is running and has a lease. Only faults make this false. */
    boolean canSpawn();

    /** The oldest entity on any worker with this name and such a component. Throws if there is none. */
    <T extends Component> Replicas<T> find(String name, Class<T> type);

    /** The entity that a reference points at, if a worker holds it. */
    <T extends Component> Optional<Replicas<T>> find(EntityRef<T> ref, Class<T> type);

    /** The entities on any worker that have such a component, in the order of their ids. */
    <T extends Component> List<Replicas<T>> all(Class<T> type);

    /**
     * Has the authority start a handover: at once, or as soon as there is an authority that knows the target. Nothing
     * happens if the entity is there already, or if the target has stopped by then.
     */
    void handOver(Replicas<?> entity, Worker to);

    /** Advances time by one tick of the game, so that each worker ticks once. */
    void tick();

    /**
     * Advances time until every copy equals its authority, and no connection, handover, reliable RPC or save is
     * pending. It ends no fault. After 120 virtual seconds it fails, and says who lacks what and who waits for what.
     *
     * <p>If the game keeps moving for 5 seconds, it is enough that every copy, call and save catches up with where it was.
     */
    void settle();

    /** The store that holds saved entities and the coordinator's directory. */
    ClusterStore store();

    /** Starts to collect the messages between nodes, heartbeats aside. */
    Wiretap tap();

    /** Hands entities to other workers. */
    Fault handovers();

    /** Lets the players {@code guest-1} to {@code guest-4} join and leave. The test's own players stay. */
    Fault joins();

    /** Closes clients' connections, so that they resume their sessions. */
    Fault reconnects();

    /**
     * Has a client come back as a modified one would: it claims to hold every entity, and some yet to be spawned, and then
     * asks for each. Within two seconds it reconnects honestly. Nothing that it says may widen what it is sent.
     */
    Fault lyingClients();

    /** Adds and drains workers, so that there is at least one, and at most two more than at first. */
    Fault scaling();

    /**
     * Rolls these builds and the present one out and back, and moves single servers between them. With no other build it
     * restarts servers in the same way. It is not part of {@link #everyFault}.
     */
    Fault deploys(Game... otherBuilds);

    /** Makes the store slow, fail, reorder, or commit and lose the reply, for up to 2 seconds; or stall for 6 to 20. */
    Fault storeFaults();

    /** Crashes nodes of every role, and stops workers cleanly. They come back. What was not saved can be lost. */
    Fault crashes();

    /**
     * Pauses or cuts off a worker for 4 to 20 seconds. Its lease lapses, and is revoked after 12, so explore for longer
     * than that. What was not saved can be lost.
     */
    Fault lostLeases();

    /** All of the faults above, and the simulation's own on links and hosts. What was not saved can be lost. */
    Fault everyFault();

    /** Describes a cluster. It is immutable, so one can be kept in a constant. */
    interface Builder {
        /** Sets the number of workers, from 1 to 64. */
        Builder workers(int count);

        /** Lets each seed choose the number of workers. Shrinking lowers it. */
        Builder workers(int min, int max);

        /** Sets the number of gateways, from 1 to 64. Clients are spread over them, and fail over to the others. */
        Builder gateways(int count);

        /** Lets each seed choose the number of gateways. Shrinking lowers it. */
        Builder gateways(int min, int max);

        /** Adds players who are connected when {@link #start} returns. */
        Builder players(String... names);

        /** Adds a level to the game. Its entities have their paths as names, and exist when {@link #start} returns. */
        Builder load(Slice level);

        /** Adds a level from a slice file. The slices that it names are looked for in the same folder. */
        Builder load(Path level);

        /** Sets the links of clients. By default they are those of the servers. */
        Builder links(LinkProfile profile);

        /** Sets the links between servers. The default is {@link Links#lan}. */
        Builder serverLinks(LinkProfile profile);

        /** Starts the nodes, and advances time until they are ready and connected. A simulation holds one cluster. */
        Cluster start(Simulation simulation);
    }
}

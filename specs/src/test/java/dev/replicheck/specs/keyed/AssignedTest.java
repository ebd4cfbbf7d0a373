package dev.replicheck.specs.keyed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Containers;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.PlayerEvent;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.WorkerNode;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.ClusterNode;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Logins that are written by hand, with no key. */
@Tag("K5")
@ParameterizedClass(name = "containers: {0}")
@ValueSource(booleans = {false, true})
record AssignedTest(boolean hasContainers) {
    private static final Spawn<Hero> AVATAR = Hero.of("ann").owner("ann").at(new Vec3(190, 0, 10));

    @SimTest(seeds = 1)
    void theHeroIsFoundAfterAPowerCut(Simulation sim) {
        assertOneHeroAfter(sim, cluster -> {
            List<ClusterNode> nodes = cluster.nodes();
            nodes.forEach(ClusterNode::crash);
            nodes.forEach(ClusterNode::restart);
        });
    }

    @SimTest(seeds = 1)
    void theHeroIsFoundAfterARedeploy(Simulation sim) {
        assertOneHeroAfter(sim, cluster -> cluster.redeploy(findElseSpawn(AVATAR.persistent())));
    }

    @SimTest(seeds = 1)
    @Tag("sockets")
    void theHeroIsFoundAfterEveryWorkerHasStopped(Simulation sim) {
        assertOneHeroAfter(sim, cluster -> {
            cluster.workers().forEach(Worker::stop);
            cluster.addWorker();
        });
    }

    @SimTest(seeds = 1)
    void theHeroIsFoundByALoginWhileItsWorkerIsDown(Simulation sim) {
        assertOneHeroAfter(sim, cluster -> {
            cluster.client("ann").leave();
            cluster.settle();
            cluster.workers().forEach(Worker::crash);
            cluster.addWorker();
            cluster.join("ann");
        });
    }

    @SimTest(seeds = 1)
    void theHeroIsFoundByALoginOnADistantWorker(Simulation sim) {
        assertOneHeroAfter(sim, cluster -> {
            for (int login = 0; login < 2; login++) {
                cluster.client("ann").leave();
                cluster.settle();
                cluster.join("ann");
                cluster.settle();
            }
        });
    }

    @SimTest(seeds = 1)
    void aGhostOfALostAvatarIsNotFound(Simulation sim) {
        Cluster cluster = start(sim, findElseSpawn(AVATAR.at(new Vec3(99, 0, 10))));

        cluster.find("hero/ann", Hero.class).authority().crash();
        cluster.settle();

        assertThat(cluster.all(Hero.class)).hasSize(1);
    }

    @SimTest(seeds = 1)
    void aDrainBringsNoSecondAvatar(Simulation sim) {
        List<WorkerNode> homes = new ArrayList<>();
        Cluster cluster = start(sim, alwaysSpawn(AVATAR.persistent(), homes));

        workerOf(cluster, homes.get(0)).drain();
        cluster.settle();

        assertThat(cluster.all(Hero.class)).hasSize(1);
    }

    @SimTest(seeds = 1)
    void anAvatarThatIsNotSavedIsSpawnedAgainJustWhenItIsLost(Simulation sim) {
        List<WorkerNode> homes = new ArrayList<>();
        Cluster cluster = start(sim, alwaysSpawn(AVATAR, homes));
        Replicas<Hero> first = cluster.find("hero/ann", Hero.class);
        cluster.handOver(first, cluster.addWorker());
        cluster.settle();

        workerOf(cluster, homes.get(0)).crash();
        cluster.settle();
        assertThat(cluster.all(Hero.class)).containsExactly(first);

        first.authority().crash();
        cluster.settle();
        assertThat(cluster.all(Hero.class)).hasSize(1).doesNotContain(first);
    }

    private void assertOneHeroAfter(Simulation sim, Consumer<Cluster> upheaval) {
        Cluster cluster = start(sim, findElseSpawn(AVATAR.persistent()));
        cluster.find("hero/ann", Hero.class).onAuthority(it -> it.add(100));
        cluster.settle();

        upheaval.accept(cluster);
        cluster.settle();

        assertThat(cluster.all(Hero.class))
                .extracting(it -> it.latest().gold.get())
                .containsExactly(100);
    }

    private static Cluster start(Simulation sim, Game game) {
        Cluster cluster = Cluster.of(game).workers(2).start(sim);
        cluster.join("ann");
        cluster.settle();
        return cluster;
    }

    private static Worker workerOf(Cluster cluster, WorkerNode node) {
        return cluster.workers().stream()
                .filter(it -> it.node() == node)
                .findAny()
                .orElseThrow();
    }

    private Game alwaysSpawn(Spawn<Hero> hero, List<WorkerNode> homes) {
        return onAssigned(worker -> {
            homes.add(worker);
            worker.spawn(hero);
        });
    }

    private Game findElseSpawn(Spawn<Hero> hero) {
        return onAssigned(worker -> {
            if (worker.find("hero/ann", Hero.class).isEmpty()) {
                worker.spawn(hero);
            }
        });
    }

    private Game onAssigned(Consumer<WorkerNode> login) {
        Game.Builder game = Game.builder()
                .components(Hero.class)
                .onWorkerStart(worker -> worker.onPlayer(event -> {
                    if (event.kind() == PlayerEvent.Kind.ASSIGNED) {
                        login.accept(worker);
                    }
                }));
        return (hasContainers ? game.containers(Containers.grid(2, 1, 100)) : game).build();
    }
}

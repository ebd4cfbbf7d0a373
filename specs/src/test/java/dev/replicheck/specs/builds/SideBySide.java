package dev.replicheck.specs.builds;

import dev.replicheck.runtime.Spawn;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import org.junit.jupiter.api.BeforeEach;

/** A worker and a client of each build, and a hero of the new one. The gateway and the coordinator are old. */
abstract class SideBySide {
    Cluster cluster;
    Worker oldWorker;
    Worker newWorker;
    Client oldClient;
    Client newClient;
    Replicas<New.Hero> hero;
    Replicas<Old.Hero> oldHero;

    @BeforeEach
    void start(Simulation sim) {
        cluster = Cluster.of(Old.GAME).players("olga").start(sim);
        oldWorker = cluster.worker(1);
        oldClient = cluster.client("olga");
        newWorker = cluster.addWorker(New.GAME);
        newClient = cluster.join(Player.named("nina").game(New.GAME));
        cluster.settle();
        newWorker
                .node()
                .spawn(Spawn.of("hero", New.Hero.class)
                        .persistent()
                        .owner("nina")
                        .init(it -> {
                            it.gold.set(100);
                            it.bag.put(0, new New.Stack(7, New.Kind.SWORD, 3));
                        }));
        cluster.settle();
        hero = cluster.find("hero", New.Hero.class);
        oldHero = cluster.find("hero", Old.Hero.class);
    }

    void moveTo(Worker worker) {
        cluster.handOver(hero, worker);
        cluster.settle();
    }
}

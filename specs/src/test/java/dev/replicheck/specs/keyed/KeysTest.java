package dev.replicheck.specs.keyed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.Containers;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.WorkerNode;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.specs.ships.Ship;
import dev.replicheck.specs.ships.ShipGame;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("K1")
class KeysTest {
    private static final Game GAME = Game.builder()
            .components(Hero.class)
            .containers(Containers.grid(2, 1, 100))
            .build();
    private static final Spawn<Hero> ANN =
            Hero.of("ann").at(new Vec3(10, 0, 10)).init(it -> it.gold.set(5));

    private final List<Object> found = new ArrayList<>();

    @SimTest(seeds = 2)
    @Tag("sockets")
    void workersThatAskAtOnceAllGetTheOneEntityHoweverFarAway(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(3).start(sim);

        for (Worker worker : cluster.workers()) {
            worker.run(() -> worker.node().findOrSpawn(ANN, hero -> hero.earn.call(10)));
        }
        cluster.settle();

        assertThat(cluster.all(Hero.class)).containsExactly(cluster.keyed("hero/ann", Hero.class));
        assertThat(cluster.find("hero/ann", Hero.class).latest().gold.get()).isEqualTo(35);
    }

    @SimTest(seeds = 1)
    void soDoWorkersThatAskWheneverTheyStart(Simulation sim) {
        Game game = GAME.toBuilder()
                .onWorkerStart(worker -> worker.findOrSpawn(ANN))
                .build();
        Cluster cluster = Cluster.of(game).workers(2).start(sim);
        cluster.keyed("hero/ann", Hero.class).onAuthority(it -> it.add(95));
        cluster.settle();

        cluster.redeploy(game);
        cluster.settle();

        assertThat(cluster.all(Hero.class))
                .extracting(it -> it.latest().gold.get())
                .containsExactly(100);
    }

    @SimTest(seeds = 1)
    void aRequestWaitsForTheRestoreOfACrashedWorkersEntity(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).start(sim);
        cluster.findOrSpawn(ANN).onAuthority(it -> it.add(95));
        cluster.settle();

        cluster.worker(1).crash();
        Worker other = cluster.worker(2);
        other.run(() -> other.node().findOrSpawn(ANN, hero -> found.add(hero.gold.get())));
        cluster.settle();

        assertThat(found).containsExactly(100);
    }

    @SimTest(seeds = 1)
    void aDespawnedKeyIsUsedAgainAtOnce(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).players("bob").start(sim);
        Replicas<Hero> hero = cluster.findOrSpawn(ANN);
        hero.onAuthority(it -> it.add(95));
        cluster.settle();

        hero.despawn();
        cluster.findOrSpawn(ANN.on("worker-2"));
        cluster.settle();

        assertThat(hero.on(cluster.client("bob")).gold.get()).isEqualTo(5);
        assertThat(hero).hasAuthority(cluster.worker(2));
    }

    @SimTest(seeds = 1)
    void loadGivesWhatExistsAndSpawnsNothing(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).start(sim);
        cluster.findOrSpawn(ANN).unload();
        Replicas<Hero> plain = cluster.spawn(Hero.of("plain").at(new Vec3(10, 0, 10)));
        Replicas<Hero> dead = cluster.spawn(Hero.of("dead").persistent());
        dead.despawn();
        cluster.settle();

        WorkerNode node = cluster.worker(2).node();
        for (EntityRef<Hero> ref : List.<EntityRef<Hero>>of(
                EntityRef.ofKey("hero/ann"), EntityRef.ofKey("hero/nobody"), plain.ref(), dead.ref())) {
            cluster.worker(2)
                    .run(() -> node.load(
                            ref,
                            Hero.class,
                            hero -> found.add(hero.map(it -> it.entity().name()).orElse("none"))));
            cluster.settle();
        }

        assertThat(found).containsExactly("hero/ann", "none", "hero/plain", "none");
    }

    @SimTest(seeds = 1)
    void aSpawnThatThrowsLeavesTheKeyFree(Simulation sim) {
        sim.ignore(Invariant.NO_ESCAPED_EXCEPTIONS);
        Cluster cluster = Cluster.of(GAME).start(sim);

        cluster.findOrSpawn(ANN.init(it -> {
            throw new IllegalStateException("no such class of hero");
        }));
        Replicas<Hero> hero = cluster.findOrSpawn(ANN);
        cluster.settle();

        assertThat(hero.latest().gold.get()).isEqualTo(5);
    }

    @SimTest(seeds = 1)
    void aCancelledRequestLeavesNothingLoaded(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).start(sim);
        Replicas<Hero> hero = cluster.findOrSpawn(ANN);
        hero.unload();
        cluster.settle();

        cluster.worker(1)
                .run(() -> cluster.worker(1).node().findOrSpawn(ANN, found::add).cancel());
        cluster.settle();

        assertThat(found).isEmpty();
        assertThat(hero).isUnloaded();
    }

    @Test
    void theIdOfAKeyNeverChanges() {
        assertThat(EntityId.ofKey("hero/ann")).hasToString("#71f42edcbb10ef25").matches(EntityId::isKeyed);
    }

    @SimTest(seeds = 1)
    void mistakesAreRefusedByName(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).start(sim);
        Replicas<Hero> plain = cluster.spawn(Hero.of("plain").persistent());
        cluster.findOrSpawn(ANN).onAuthority(it -> {
            it.entity().deactivate();
            assertThatThrownBy(() -> cluster.worker(1).node().spawn(it.entity()))
                    .hasMessage("'hero/ann' has a key, so only findOrSpawn can spawn it again");
        });
        cluster.settle();

        plain.onAuthority(it -> {
            assertThatThrownBy(() -> it.worker().unload(it.entity()))
                    .hasMessageStartingWith("'hero/plain' cannot be unloaded, since it has no key");
            assertThatThrownBy(() -> it.worker().findOrSpawn(Spawn.of("sloop", ShipGame.SLOOP, "hull", Ship.class)))
                    .hasMessageStartingWith("A key stands for one entity, but the slice of 'sloop' has");
            assertThatThrownBy(() -> it.worker().findOrSpawn(Hero.of("\n")))
                    .hasMessageContaining("no control characters");
        });
        assertThatThrownBy(cluster.keyed("hero/cy", Hero.class)::latest)
                .hasMessageStartingWith("No entity has the key hero/cy");
    }
}

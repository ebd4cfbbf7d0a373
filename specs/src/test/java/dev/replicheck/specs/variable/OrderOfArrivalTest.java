package dev.replicheck.specs.variable;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.WorkerNode;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.simnet.Link;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Recording;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

/** An entity's ticks arrive whole and in order, and its RPCs and its despawn wait for them. */
class OrderOfArrivalTest {
    static final Cluster.Builder HOSTILE = Hero.CLUSTER.links(Links.hostile());

    @SimTest(seeds = 10)
    @Tag("V2")
    void everyTickArrivesInOrderWhateverIsLost(Simulation sim) {
        Cluster cluster = HOSTILE.start(sim);
        Replicas<Hero> hero = cluster.spawn("hero", Hero.class);
        cluster.settle();
        Recording<Integer> health = hero.valuesOf(it -> it.health);

        for (int hit = 0; hit < 30; hit++) {
            hero.onAuthority(it -> it.health.set(it.health.get() - 1));
            cluster.tick();
        }
        cluster.settle();

        assertThat(health)
                .hasOnEveryCopy(IntStream.rangeClosed(1, 30)
                        .mapToObj(hits -> 100 - hits)
                        .toArray(Integer[]::new));
    }

    @SimTest(seeds = 1)
    @Tag("V2")
    void aWriteToAnyOfAHundredFieldsArrives(Simulation sim) {
        Cluster cluster = Hero.CLUSTER.start(sim);
        WorkerNode worker = cluster.worker(1).node();
        List<Hero> party = Stream.generate(Hero::new).limit(20).toList();
        cluster.worker(1).run(() -> {
            Entity entity = worker.newEntity("party");
            party.forEach(entity::add);
            worker.spawn(entity);
        });

        for (Hero hero : party) {
            cluster.settle();
            cluster.worker(1).run(() -> hero.health.set(party.indexOf(hero)));
        }
        cluster.settle();

        assertThat(cluster.client("alice").node().all(Hero.class))
                .extracting(hero -> hero.health.get())
                .isEqualTo(IntStream.range(0, 20).boxed().toList());
    }

    @SimTest(seeds = 3)
    @Tag("V2")
    void aProxyAppliesTheWholeTickBeforeAnyListenerRuns(Simulation sim) {
        Cluster cluster = HOSTILE.start(sim);
        Replicas<Hero> hero = cluster.spawn("hero", Hero.class);
        cluster.settle();
        Hero copy = hero.on(cluster.client("alice"));
        List<String> seen = new ArrayList<>();
        Runnable look = () -> seen.add(copy.health + " " + copy.title + " " + copy.pack);
        copy.health.onChanged((old, now) -> look.run());
        copy.title.onChanged((old, now) -> look.run());
        copy.pack.onChanged(change -> look.run());

        hero.onAuthority(it -> {
            it.health.set(5);
            it.pack.put(1, "crown");
            it.title.set("the Great");
        });
        cluster.settle();

        assertThat(seen).hasSize(3).containsOnly("5 the Great {1=crown}");
    }

    @SimTest(seeds = 10)
    @Tag("V3")
    void anRpcFromTheAuthorityArrivesAfterTheWritesBeforeIt(Simulation sim) {
        Cluster cluster = HOSTILE.start(sim);
        Replicas<Hero> hero = cluster.spawn("hero", Hero.class);
        cluster.settle();

        for (int health : List.of(70, 40, 10)) {
            hero.onAuthority(it -> it.health.set(health));
            hero.onAuthority(it -> it.cry.call());
            cluster.tick();
        }
        cluster.settle();

        assertThat(hero.on(cluster.client("alice")).healthAtEachCry).containsExactly(70, 40, 10);
    }

    @SimTest(seeds = 10)
    @Tag("V3")
    void aDespawnArrivesAfterTheWritesBeforeIt(Simulation sim) {
        Cluster cluster = HOSTILE.start(sim);
        Replicas<Hero> hero = cluster.spawn("hero", Hero.class);
        cluster.settle();
        List<Hero> copies = hero.holders().stream().map(hero::on).toList();

        hero.onAuthority(it -> it.health.set(0));
        hero.despawn();
        cluster.settle();

        assertThat(hero).isGone();
        assertThat(copies).extracting(copy -> copy.healthAtDespawn).containsExactly(0, 0, 0);
    }

    @SimTest(seeds = 3)
    @Tag("V6")
    void aReferenceThatArrivesBeforeItsTargetResolvesWhenTheTargetDoes(Simulation sim) {
        Cluster cluster = Hero.CLUSTER.start(sim);
        Client alice = cluster.client("alice");
        Replicas<Hero> hero = cluster.spawn("hero", Hero.class);
        Link slow = sim.link(cluster.worker(2).host(), cluster.gateway(1).host());
        slow.hold();
        Replicas<Hero> rival = cluster.spawn(Spawn.of("rival", Hero.class).on("worker-2"));
        hero.onAuthority(it -> it.rival.set(rival.ref()));
        sim.runFor(ofMillis(200));

        List<Hero> resolved = new ArrayList<>();
        hero.runOn(alice, it -> it.node().whenResolved(it.rival.get(), Hero.class, resolved::add));
        assertThat(alice.node().find(hero.on(alice).rival.get(), Hero.class)).isEmpty();
        assertThat(resolved).isEmpty();

        slow.release();
        cluster.settle();
        assertThat(resolved).containsExactly(rival.on(alice));
    }
}

package dev.replicheck.specs.deploy;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.reflect.SavedAs;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import org.junit.jupiter.api.Tag;

/** A second build goes out node by node, and comes back, while players play. */
@Tag("D10")
class RollingDeployTest {

    interface Live {
        final class Hero extends NetworkBehaviour {
            @Persist
            final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

            final Rpc<Integer> earn = Rpc.toAuthority().handle((coins, context) -> gold.set(gold.get() + coins));
        }
    }

    interface Next {
        final class Hero extends NetworkBehaviour {
            @Persist(formerly = "gold")
            final NetworkVariable<Integer> coins = new NetworkVariable<>(0);

            @Persist
            final NetworkVariable<Integer> mana = new NetworkVariable<>(0);

            final Rpc<Integer> earn = Rpc.toAuthority().handle((more, context) -> coins.set(coins.get() + more));
        }
    }

    static final Game LIVE = Game.of(Live.Hero.class);
    static final Game NEXT = Game.of(Next.Hero.class);

    private static final Spawn<Live.Hero> HERO =
            Spawn.of("hero", Live.Hero.class).owner("ann");

    private int earned;

    @SimTest(seeds = 10)
    void noCoinIsLostWhileBuildsComeAndGo(Simulation sim) {
        Cluster cluster = Cluster.of(LIVE).workers(1, 3).players("ann").start(sim);
        Client ann = cluster.client("ann");
        Replicas<Live.Hero> hero =
                cluster.spawn(Spawn.of("hero", Live.Hero.class).owner("ann").persistent());

        sim.explore()
                .action(
                        "earn",
                        () -> hero.runOn(ann, it -> {
                            it.earn.call(1);
                            earned++;
                        }))
                .model("gold", () -> earned, () -> hero.latest().gold.get())
                .faults(cluster.deploys(NEXT), cluster.handovers(), cluster.joins())
                .runFor(ofSeconds(5));
    }

    @Tag("sockets")
    @SimTest(seeds = 3)
    void aRollbackKeepsWhatOnlyTheNewBuildKnows(Simulation sim) {
        Cluster cluster = Cluster.of(LIVE).workers(2).players("ann").start(sim);
        Replicas<Live.Hero> hero = cluster.spawn(HERO.persistent());

        cluster.rollOut(NEXT);
        Client bob = cluster.join("bob");
        cluster.settle();
        hero.as(Next.Hero.class).onAuthority(it -> it.mana.set(7));

        cluster.rollBack();
        hero.runOn(cluster.client("ann"), it -> it.earn.call(100));
        cluster.settle();

        assertThat(hero.latest().gold.get()).isEqualTo(100);
        assertThat(hero.as(Next.Hero.class).on(bob).mana.get()).isEqualTo(7);
        assertThat(cluster.nodes()).filteredOn(it -> it.build() == NEXT).containsExactly(bob);
    }

    @SimTest(seeds = 2)
    void evenWhatIsNotSavedSurvivesOnASingleWorker(Simulation sim) {
        Cluster cluster = Cluster.of(Game.of(Mood.class)).players("ann").start(sim);
        Replicas<Mood> mood =
                cluster.spawn(Spawn.of("mood", Mood.class).owner("ann").init(it -> it.level.set(3)));
        cluster.settle();
        Mood annsCopy = mood.on(cluster.client("ann"));

        cluster.rollOut(Game.of(Mood.class, Next.Hero.class));
        cluster.settle();

        assertThat(cluster.workers()).containsExactly(cluster.worker(1));
        assertThat(mood.latest().level.get()).isEqualTo(3);
        assertThat(mood.on(cluster.client("ann"))).isSameAs(annsCopy);
    }

    @SimTest(seeds = 2)
    void aCallThatIsHeldUpForAWholeDeployStillRuns(Simulation sim) {
        Cluster cluster = Cluster.of(LIVE).players("ann").start(sim);
        Client ann = cluster.client("ann");
        Replicas<Live.Hero> hero = cluster.spawn(HERO.persistent());
        cluster.settle();
        sim.isolate(ann.host());
        hero.runOn(ann, it -> it.earn.call(100));

        cluster.rollOut(Game.of(Champion.class));
        sim.runFor(ofSeconds(2));
        sim.heal();
        cluster.settle();

        assertThat(hero.on(ann).gold.get()).isEqualTo(100);
    }

    @SimTest(seeds = 1)
    void soDoesOneThatIsHeldUpWhileTheTicksSkipAhead(Simulation sim) {
        Cluster cluster = Cluster.of(LIVE).workers(2).players("ann").start(sim);
        Client ann = cluster.client("ann");
        Replicas<Live.Hero> hero = cluster.spawn(HERO.persistent());
        cluster.settle();
        sim.isolate(ann.host());
        hero.runOn(ann, it -> it.earn.call(100));
        cluster.rollOut(Game.of(Champion.class));
        sim.runFor(ofSeconds(2));

        // A new coordinator takes the step of its calendar for downtime, and starts the next worker beyond it.
        sim.setCalendar(ann.node().calendar().plusSeconds(3600));
        cluster.coordinator().restart();
        Worker fresh = cluster.addWorker();
        sim.runFor(ofSeconds(3));
        cluster.handOver(hero, fresh);
        sim.runFor(ofSeconds(1));
        sim.heal();
        cluster.settle();

        assertThat(hero.on(ann).gold.get()).isEqualTo(100);
    }

    @SimTest(seeds = 1)
    void whatOnlyANewClientKnowsGoesBackToItsDefaultAtARestore(Simulation sim) {
        Cluster cluster =
                Cluster.of(Game.of(Next.Hero.class, Mood.class)).players("ann").start(sim);
        Replicas<Mood> mood =
                cluster.spawn(Spawn.of("hero", Mood.class).with(Next.Hero.class).persistent());
        mood.onAuthority(it -> {
            it.level.set(3);
            it.grudges.put("bob", 1);
        });
        cluster.rollOut(LIVE);
        cluster.settle();

        cluster.worker(1).restart();
        cluster.settle();

        assertThat(mood.on(cluster.client("ann")).level.get()).isZero();
        assertThat(mood.on(cluster.client("ann")).grudges).isEmpty();
    }

    @Tag("D11")
    @SimTest(seeds = 2)
    void aClusterThatStoppedCleanlyIsBackWithinASecond(Simulation sim) {
        Cluster cluster = Cluster.of(LIVE).workers(2).players("ann").start(sim);
        Replicas<Live.Hero> hero = cluster.spawn(HERO.persistent().init(it -> it.gold.set(100)));
        cluster.settle();

        cluster.redeploy(NEXT);
        sim.runFor(ofSeconds(1));

        assertThat(hero.as(Next.Hero.class).on(cluster.client("ann")).coins.get())
                .isEqualTo(100);
    }

    @SavedAs(value = "Champion", formerly = "Hero")
    static final class Champion extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

        final Rpc<Integer> earn = Rpc.toAuthority().handle((coins, context) -> gold.set(gold.get() + coins));
    }

    static final class Mood extends NetworkBehaviour {
        final NetworkVariable<Integer> level = new NetworkVariable<>(0);
        final NetworkMap<String, Integer> grudges = new NetworkMap<>();
    }
}

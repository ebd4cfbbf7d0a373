package dev.replicheck.specs.keyed;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.rpc.RpcCall;
import dev.replicheck.runtime.rpc.RpcOutcome;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

@Tag("K2")
class UnloadTest {
    private static final Spawn<Hero> ANN = Hero.of("ann");

    private Cluster cluster;
    private Replicas<Hero> hero;

    @BeforeEach
    void start(Simulation sim) {
        cluster = Cluster.of(Game.of(Hero.class)).workers(2).players("bob").start(sim);
        hero = cluster.findOrSpawn(ANN);
        cluster.settle();
        hero.onAuthority(it -> it.add(100));
    }

    @SimTest(seeds = 1)
    @Tag("sockets")
    void anUnloadedEntityIsOnNoNodeAndComesBackWithItsLastWrite() {
        hero.unload();
        cluster.settle();
        assertThat(hero).isUnloaded();
        assertThat(hero.latest().gold.get()).isEqualTo(100);

        cluster.findOrSpawn(ANN);
        cluster.settle();
        assertThat(hero.on(cluster.client("bob")).gold.get()).isEqualTo(100);
    }

    @SimTest(seeds = 1)
    void itStaysUntilTheStoreHasItsLastWrite(Simulation sim) {
        cluster.store().hold(cluster.worker(1));
        hero.unload();
        sim.runFor(ofSeconds(3));
        assertThat(hero).hasNoAuthority().isOn(cluster.client("bob"));

        cluster.store().heal();
        sim.runUntil("it has left worker-1", () -> !hero.isOn(cluster.worker(1)));
        cluster.worker(1).crash();
        cluster.findOrSpawn(ANN);
        cluster.settle();

        assertThat(hero.on(cluster.worker(2)).gold.get()).isEqualTo(100);
    }

    @SimTest(seeds = 2)
    void aRequestThatFollowsItBringsTheEntityBackThoughAGhostWasThere() {
        hero.unload();
        cluster.findOrSpawn(ANN.on("worker-2"));
        cluster.settle();

        assertThat(hero).hasAuthority(cluster.worker(2));
        assertThat(hero.latest().gold.get()).isEqualTo(100);
    }

    @SimTest(seeds = 2)
    void lateNewsOfItSparesTheNextLoad(Simulation sim) {
        sim.link(cluster.worker(1).host(), cluster.worker(2).host()).hold();
        hero.unload();
        cluster.findOrSpawn(ANN.on("worker-2"));
        sim.runUntil(
                "worker-2 has it", () -> hero.hasAuthority() && hero.authority().equals(cluster.worker(2)));

        sim.heal();
        cluster.settle();

        assertThat(hero.on(cluster.client("bob")).gold.get()).isEqualTo(100);
    }

    @SimTest(seeds = 1)
    @Tag("P6")
    void anActionRunsThoughItsSaveIsAnsweredOnlyAfterLaterLoads(Simulation sim) {
        List<String> ran = new ArrayList<>();
        cluster.store().hold(cluster.worker(1));
        hero.onAuthority(it -> it.whenSaved().then(() -> ran.add("the credit")));
        cluster.handOver(hero, cluster.worker(2));
        for (int line = 2; line <= 3; line++) {
            int next = line;
            sim.runUntil(
                    "worker-2 has it",
                    () -> hero.hasAuthority() && hero.authority().equals(cluster.worker(2)));
            hero.unload();
            cluster.findOrSpawn(ANN.on("worker-2"));
            sim.runUntil(
                    "it is back",
                    () -> hero.hasAuthority() && hero.latest().binding().line() == next);
            sim.runFor(ofMillis(100));
        }

        cluster.store().heal();
        cluster.settle();

        assertThat(ran).containsExactly("the credit");
    }

    @SimTest(seeds = 1)
    void itIsNotLostToAHandoverOrADrain() {
        cluster.handOver(hero, cluster.worker(2));
        hero.unload();
        cluster.worker(1).drain();
        cluster.settle();

        assertThat(hero).isUnloaded();
        assertThat(hero.latest().gold.get()).isEqualTo(100);
    }

    @SimTest(seeds = 3)
    void ofTheCallsInFlightJustThoseThatRanAreSaved(Simulation sim) {
        List<RpcCall> calls = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            hero.runOn(cluster.client("bob"), it -> calls.add(it.earn.call(1)));
            if (i == 10) {
                hero.unload();
            }
            sim.runFor(ofMillis(1));
        }
        cluster.settle();

        long ran = calls.stream()
                .filter(call -> call.outcome().orElseThrow() == RpcOutcome.RAN)
                .count();
        assertThat(ran).isGreaterThan(5).isLessThan(calls.size());
        assertThat(hero.latest().gold.get()).isEqualTo(100 + ran);
    }
}

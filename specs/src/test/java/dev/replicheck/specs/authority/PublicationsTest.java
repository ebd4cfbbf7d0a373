package dev.replicheck.specs.authority;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.GameNode;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import dev.replicheck.testkit.cluster.Worker;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** How ghosts and gateways follow an entity from one version to the next. */
@Tag("A9")
class PublicationsTest {
    Cluster cluster;
    Client alice;
    Replicas<Boss> boss;

    @BeforeEach
    void spawnABossWithAnAmulet(Simulation sim) {
        cluster = Boss.CLUSTER.start(sim);
        alice = cluster.client("alice");
        boss = Boss.spawnIn(cluster);
        boss.onAuthority(it -> it.loot.put(1, "amulet"));
        cluster.settle();
    }

    @SimTest(seeds = 1)
    void anEpochOpensWithTheWholeStateAndTheGatewayForwardsOnlyTheDifference(Simulation sim) {
        Wiretap wire = cluster.tap().about(boss);
        sim.link(cluster.worker(1).host(), cluster.gateway(1).host()).hold();

        boss.onAuthority(it -> it.loot.put(2, "scepter"));
        cluster.handOver(boss, cluster.worker(2));
        sim.runFor(ofMillis(500));

        assertThat(wire.from(cluster.worker(2)).to(cluster.gateway(1)))
                .sawText("amulet")
                .sawText("scepter");
        assertThat(wire.from(cluster.worker(2)).to(cluster.worker(3))).sawText("amulet");
        assertThat(wire.to(alice)).sawText("scepter").neverSawText("amulet");
    }

    @SimTest(seeds = 3)
    void aReceiverThatMissedADeltaNeverAppliesTheNextWithoutIt(Simulation sim) {
        sim.always("the third item never comes without the second", () -> {
            for (GameNode node : boss.holders()) {
                Map<Integer, String> loot = boss.on(node).loot;
                assertThat(loot.containsKey(3) && !loot.containsKey(2))
                        .as(node.name())
                        .isFalse();
            }
        });

        sim.isolate(cluster.worker(1).host());
        boss.onAuthority(it -> it.loot.put(2, "scepter"));
        cluster.tick();
        sim.reset(cluster.worker(1).host(), cluster.worker(2).host());
        sim.reset(cluster.worker(1).host(), cluster.gateway(1).host());
        sim.heal();
        boss.onAuthority(it -> it.loot.put(3, "crown"));
        cluster.settle();

        assertThat(boss.on(alice).loot).containsOnlyKeys(1, 2, 3);
        assertThat(boss.on(cluster.worker(2)).loot).containsOnlyKeys(1, 2, 3);
    }

    @SimTest(seeds = 1)
    void aWorkerThatHasThrownItsGhostAwayAsksForTheWholeState(Simulation sim) {
        sim.ignore(Invariant.NO_IGNORED_WRITES);
        Worker careless = cluster.worker(2);
        Wiretap wire = cluster.tap().to(careless);

        boss.runOn(careless, it -> it.entity().deactivate());
        boss.onAuthority(it -> it.loot.put(2, "scepter"));
        cluster.settle();

        assertThat(wire.messages()).containsSubsequence("Delta", "Snapshot");
        assertThat(boss.on(careless).loot).containsOnlyKeys(1, 2);
    }
}

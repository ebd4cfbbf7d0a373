package dev.replicheck.specs.keyed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Wiretap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

@Tag("K5")
class CostOfALoginTest {
    @SimTest(seeds = 1)
    void aLoginCostsTheSameHoweverManyEntitiesAreSaved(Simulation sim) {
        Cluster cluster = Cluster.of(Game.of(Hero.class)).start(sim);

        long withFew = bytesOfALoginAfterSpawning(10, "few", cluster);
        long withMany = bytesOfALoginAfterSpawning(100, "lot", cluster);

        assertThat(withMany).isEqualTo(withFew);
    }

    private static long bytesOfALoginAfterSpawning(int entities, String player, Cluster cluster) {
        IntStream.range(0, entities)
                .forEach(i -> cluster.spawn(Spawn.of("statue", Hero.class).persistent()));
        cluster.settle();
        cluster.join("before " + player);
        cluster.settle();
        Wiretap toWorker = cluster.tap().from(cluster.coordinator()).to(cluster.worker(1));
        cluster.join(player);
        cluster.settle();
        return toWorker.bytes();
    }
}

package dev.replicheck.specs.keyed;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.ClusterNode;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("K2")
@ParameterizedClass(name = "{0}")
@CsvSource({
    "unload.freeze, hero/ann",
    "unloaded, hero/ann",
    "load.ask, hero/ann",
    "load.grant, worker-1",
    "loaded, hero/ann"
})
record CrashAtEachStepTest(String moment, String subject) {
    @SimTest
    void whatWasSavedComesBackOnceAfterAPowerCut(Simulation sim) {
        sim.replay("0000000000000001")
                .at("0s")
                .step("unload")
                .at("1s")
                .step("load")
                .at(moment, subject, 1)
                .step("cut the power");
        Cluster cluster = Cluster.of(Game.of(Hero.class)).workers(2).start(sim);
        Replicas<Hero> hero = cluster.findOrSpawn(Hero.of("ann"));
        hero.onAuthority(it -> it.add(100));
        cluster.settle();
        List<ClusterNode> crashed = new ArrayList<>();

        sim.explore()
                .action("unload", hero::unload)
                .action("load", () -> cluster.findOrSpawn(Hero.of("ann")))
                .when(cluster::canSpawn)
                .action("cut the power", () -> {
                    crashed.addAll(cluster.nodes());
                    crashed.forEach(ClusterNode::crash);
                    crashed.forEach(ClusterNode::restart);
                })
                .runFor(ofSeconds(2));
        cluster.findOrSpawn(Hero.of("ann"));
        cluster.settle();

        assertThat(crashed).isNotEmpty();
        assertThat(cluster.all(Hero.class))
                .extracting(it -> it.latest().gold.get())
                .containsExactly(100);
    }
}

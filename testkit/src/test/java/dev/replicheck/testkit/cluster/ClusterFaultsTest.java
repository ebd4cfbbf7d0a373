package dev.replicheck.testkit.cluster;

import static dev.replicheck.testkit.cluster.Chest.GAME;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.Fault;
import dev.replicheck.testkit.Faults;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.internal.report.TestId;
import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.search.Finding;
import dev.replicheck.testkit.internal.search.Search;
import dev.replicheck.testkit.internal.search.SearchListener;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterFaultsTest {
    private int writes;

    @SimTest(seeds = 8)
    void ordinaryChurnLosesNothing(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2, 3).players("bob").start(sim);
        Replicas<Chest> chest = cluster.spawn("chest", Chest.class);

        sim.explore()
                .action("add gold", () -> {
                    writes++;
                    chest.onAuthority(it -> it.gold.set(it.gold.get() + 1));
                })
                .model(
                        "gold",
                        () -> writes,
                        () -> chest.on(cluster.client("bob")).gold.get())
                .faults(cluster.handovers(), cluster.joins(), cluster.reconnects())
                .faults(cluster.scaling(), cluster.storeFaults(), Faults.partitions())
                .runFor(ofSeconds(10));

        sim.sometimes("a handover", chest.latest().binding().epoch() > 1);
        sim.sometimes("a guest", cluster.clients().size() > 1);
        sim.sometimes("a drain", !cluster.worker(1).isRunning());
        sim.sometimes(
                "a new worker", sim.hosts().stream().anyMatch(it -> it.name().equals("worker-4")));
    }

    @SimTest(seeds = 6)
    void crashesLeadToRestores(Simulation sim) {
        restoresUnder(sim, Cluster::crashes);
    }

    @SimTest(seeds = 8)
    void lostLeasesLeadToRestores(Simulation sim) {
        restoresUnder(sim, Cluster::lostLeases);
    }

    @SimTest(seeds = 3)
    void aFaultStrikesOnlyTheHostsThatItIsGiven(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).start(sim);
        sim.always(
                "worker-1 lives",
                () -> assertThat(cluster.worker(1).isRunning()).isTrue());
        sim.sometimes("worker-2 is down", () -> !cluster.worker(2).isRunning());

        sim.explore().faults(cluster.crashes().on("worker-2")).runFor(ofSeconds(30));
    }

    @Test
    void aFailureShrinksToTheHandoverAndTheFewestWorkers(@TempDir Path output) {
        Settings settings = Settings.DEFAULTS.with(Settings.OUTPUT, output.toString());
        SearchListener silent = new SearchListener() {
            @Override
            public void say(String line) {}
        };

        List<Finding> findings = Search.run(new TestId(getClass(), "planted"), settings, silent, sim -> {
                    Cluster cluster = Cluster.of(GAME).workers(1, 4).start(sim);
                    Replicas<Chest> chest = cluster.spawn("chest", Chest.class);
                    sim.always("it stays", () -> assertThat(chest).hasEpoch(1));
                    sim.explore()
                            .action("write", () -> List.of(chest), it -> it.onAuthority(copy -> copy.gold.set(1)))
                            .faults(cluster.handovers(), cluster.joins())
                            .runFor(ofSeconds(5));
                })
                .findings();

        assertThat(findings).singleElement().satisfies(finding -> {
            assertThat(finding.plan().steps()).hasSize(1);
            assertThat(finding.plan().shape()).containsEntry("workers", 2);
            assertThat(finding.error()).hasMessageContaining("hand over chest from worker-1 to worker-2");
        });
    }

    @SimTest(seeds = 2)
    void aDrainThatBeginsWhileItsWorkerWinsAHandoverLosesNothing(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).start(sim);
        Replicas<Chest> chest = cluster.spawn("chest", Chest.class);
        cluster.settle();
        cluster.handOver(chest, cluster.worker(2));
        sim.runUntil("worker-2 claims", () -> cluster.worker(2).pendingWork().isPresent());

        cluster.worker(2).drain();
        cluster.settle();

        assertThat(chest).hasAuthority(cluster.worker(1)).hasEpoch(3);
    }

    private static void restoresUnder(Simulation sim, Function<Cluster, Fault> fault) {
        Cluster cluster = Cluster.of(GAME).workers(2).players("bob").start(sim);
        Replicas<Vault> vault = cluster.spawn(Vault.SAVED.init(it -> it.gold.set(7)));
        cluster.settle();

        sim.explore().faults(fault.apply(cluster)).runFor(ofSeconds(60));

        assertThat(vault.on(cluster.client("bob")).gold.get()).isEqualTo(7);
        sim.sometimes("a restore", vault.latest().binding().line() > 1);
    }
}

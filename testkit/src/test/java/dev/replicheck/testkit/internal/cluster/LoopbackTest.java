package dev.replicheck.testkit.internal.cluster;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.internal.cluster.GuardedCluster.Vault;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.network.HostStream;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.run.Settings;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoopbackTest {
    private static final Cluster.Builder CLUSTER =
            Cluster.of(GuardedCluster.GAME).workers(2).players("alice");

    @Test
    void theClusterRunsOnRealSocketsOnTheTestsThreadAndClosesThem() {
        List<HostStream> streams = new ArrayList<>();
        Outcome outcome = onLoopback(sim -> {
            Cluster cluster = CLUSTER.start(sim);
            Replicas<Vault> vault = cluster.spawn("vault", Vault.class);
            cluster.handOver(vault, cluster.worker(2));
            cluster.settle();
            List<Thread> threads = new ArrayList<>();
            vault.on(cluster.client("alice")).gold.onChanged((before, after) -> threads.add(Thread.currentThread()));

            vault.onAuthority(it -> it.gold.set(7));
            vault.runOn(cluster.client("alice"), it -> it.wave.call(1));
            sim.runUntil(
                    "the datagram has come",
                    () -> !vault.on(cluster.worker(2)).calls.isEmpty());
            cluster.settle();

            assertThat(threads).containsExactly(Thread.currentThread());
            cluster.nodes().forEach(node -> streams.addAll(((NodeHandle<?>) node).streams()));
        });

        assertPassed(outcome);
        assertThat(streams)
                .isNotEmpty()
                .allMatch(stream -> stream.remoteAddress().getAddress().isLoopbackAddress())
                .noneMatch(HostStream::isWritable);
    }

    @Test
    void aPausedClientReadsNothingAndACrashedGatewayComesBack() {
        assertPassed(onLoopback(sim -> {
            Cluster cluster = CLUSTER.start(sim);
            Replicas<Vault> vault = cluster.spawn("vault", Vault.class);
            cluster.settle();

            cluster.client("alice").pause();
            vault.onAuthority(it -> it.gold.set(7));
            sim.runFor(ofMillis(100));
            assertThat(vault.on(cluster.client("alice")).gold.get()).isEqualTo(100);

            cluster.client("alice").resume();
            cluster.gateway(1).restart();
            vault.onAuthority(it -> it.gold.set(8));
            cluster.settle();
            assertThat(vault.on(cluster.client("alice")).gold.get()).isEqualTo(8);
        }));
    }

    @Test
    void timeIsReal() {
        assertPassed(onLoopback(sim -> {
            CLUSTER.start(sim);
            long start = System.nanoTime();
            sim.runFor(ofMillis(200));
            assertThat(System.nanoTime() - start)
                    .isGreaterThanOrEqualTo(ofMillis(200).toNanos());
        }));
    }

    @Test
    void aCheckThatBreaksWhenASocketDeliversFailsTheRun() {
        Outcome outcome = onLoopback(sim -> {
            Cluster cluster = CLUSTER.start(sim);
            Replicas<Vault> vault = cluster.spawn("vault", Vault.class);
            sim.always(
                    "alice sees nothing",
                    () -> assertThat(vault.isOn(cluster.client("alice"))).isFalse());
        });

        assertThat(outcome.identity()).contains("alice sees nothing");
    }

    @Test
    void aSpecThatScriptsALinkFaultIsSkipped() {
        Outcome outcome =
                onLoopback(sim -> sim.isolate(CLUSTER.start(sim).worker(1).host()));

        assertThat(outcome.skip()).hasMessageContaining("needs the simulated network");
    }

    private static Outcome onLoopback(Trial.Body body) {
        return new Trial(
                        RunSpec.generating(Plan.of(1)).recorded(), Settings.DEFAULTS.with(Settings.NETWORK, "loopback"))
                .run(body);
    }

    private static void assertPassed(Outcome outcome) {
        if (outcome.failure() != null) {
            throw new AssertionError(outcome.identity(), outcome.failure().cause());
        }
        assertThat(outcome.skip()).isNull();
    }
}

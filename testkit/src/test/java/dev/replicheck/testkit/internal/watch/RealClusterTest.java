package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.internal.invariant.Runs.breachOf;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.PendingSave;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.invariant.Runs;
import dev.replicheck.testkit.internal.timeline.KeyStory;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The checkers on the real runtime: silent while the game is right, and heard when it is not. */
class RealClusterTest {
    @SimTest(seeds = 4)
    void noFaultMakesACheckerCryWolf(Simulation sim) {
        Cluster cluster = Cluster.of(Vault.GAME)
                .workers(3)
                .gateways(2)
                .players("alice", "bob")
                .links(Links.mobile())
                .start(sim);
        cluster.join(Player.named("old").protocol(20));
        List<Replicas<Vault>> vaults = List.of(
                cluster.spawn(Spawn.of("saved", Vault.class).persistent().owner("alice")),
                cluster.spawn(Spawn.of("doomed", Vault.class).persistent()));
        Replicas<Vault.Lamp> lamp = cluster.spawn("lamp", Vault.Lamp.class);

        sim.explore()
                .pace(ofMillis(150))
                .action("bump", step -> {
                    Replicas<Vault> vault = step.pick(writable(vaults));
                    int slot = step.between(0, 3);
                    vault.onAuthority(it -> it.bump(slot));
                })
                .weight(10)
                .action("deposit", step -> {
                    Replicas<Vault> vault = step.pick(vaults);
                    Client client = step.pick(cluster.clients());
                    vault.runOn(client, it -> it.deposit.call(1));
                })
                .weight(10)
                .action("give away", step -> {
                    Replicas<Vault> vault = step.pick(writable(vaults));
                    String owner = step.pick(List.of("alice", "bob"));
                    vault.onAuthority(it -> it.binding().setOwner(owner));
                })
                .weight(3)
                .action("switch", () -> lamp.onAuthority(it -> it.lit.set(!it.lit.get())))
                .when(lamp::hasAuthority)
                .action("despawn", () -> vaults.get(1).despawn())
                .when(() -> sim.now().toSeconds() > 10 && vaults.get(1).hasAuthority())
                .faults(cluster.everyFault())
                .runFor(ofSeconds(20));
    }

    @Test
    void codeForTheAuthorityIsNotRunOnAWorkerThatStopsAsItResumes() {
        Runs.assertPasses(sim -> {
            Cluster cluster = start(sim);
            Replicas<Vault> vault = settledVault(cluster);
            cluster.worker(1).pause();
            vault.onAuthority(it -> it.deposits.set(1));
            cluster.worker(1).stop();
            sim.runFor(ofSeconds(2));

            cluster.worker(1).resume();
            cluster.settle();

            assertThat(vault.latest().deposits.get()).isEqualTo(1);
        });
    }

    @Test
    void aValueChangedInPlaceIsNamed() {
        String message = breachOf("I6", sim -> {
            Replicas<Vault> vault = settledVault(start(sim));
            vault.onAuthority(it -> it.slots.get(3)[0]++);
        });

        assertThat(message).contains("vault changed on worker-1 in place", "slots[3] is [1] but was last set to [0]");
    }

    @Test
    void aWriteOnAClientIsNamed() {
        String message = breachOf("I7", sim -> {
            Cluster cluster = start(sim);
            settledVault(cluster).runOn(cluster.client("bob"), it -> it.deposits.set(1));
        });

        assertThat(message).contains("bob ignored a write to Vault.deposits in vault, since worker-1 had authority");
    }

    @Test
    void aListenerThatThrowsIsNamed() {
        String message = breachOf("I12", sim -> {
            Cluster cluster = start(sim);
            Replicas<Vault> vault = settledVault(cluster);
            vault.runOn(
                    cluster.client("bob"),
                    it -> it.deposits.onChanged((old, now) -> List.of().get(now)));
            vault.onAuthority(it -> it.deposits.set(1));
        });

        assertThat(message).contains("a listener on Vault.deposits threw on bob");
    }

    @Test
    void aDivergenceIsToldThroughTheGateway() {
        Outcome outcome = Runs.run(sim -> {
            Cluster cluster = start(sim);
            Replicas<Vault> vault = settledVault(cluster);
            sim.partition(cluster.gateway(1).host(), cluster.client("bob").host());
            vault.onAuthority(it -> it.bump(3));
            sim.runFor(ofMillis(500));
            assertThat(vault).hasConverged();
        });

        String story = KeyStory.of(outcome.recording(), outcome.failure().cause());
        assertThat(story)
                .containsSubsequence(
                        "The story of slots[3] in vault:",
                        "worker-1 wrote slots[3] = [1]",
                        "worker-1 sent Delta vault v1.",
                        "to gateway-1: arrived at",
                        "gateway-1 sent Delta vault v1.",
                        "to bob: still on its way (partition",
                        "bob never applied v1.");
    }

    private static List<Replicas<Vault>> writable(List<Replicas<Vault>> vaults) {
        return vaults.stream().filter(Replicas::hasAuthority).toList();
    }

    private static Cluster start(Simulation sim) {
        return Cluster.of(Vault.GAME).workers(2).players("alice", "bob").start(sim);
    }

    private static Replicas<Vault> settledVault(Cluster cluster) {
        Replicas<Vault> vault =
                cluster.spawn(Spawn.of("vault", Vault.class).persistent().on("worker-1"));
        vault.onAuthority(it -> it.bump(3));
        cluster.settle();
        return vault;
    }

    @Test
    void aTapShowsWhatItCannotDecode() {
        Runs.assertPasses(sim -> {
            Cluster cluster = start(sim);
            Wiretap tap = cluster.tap();
            Client ancient = cluster.join(Player.named("ancient").protocol(19));
            cluster.client("bob").sendRaw(new byte[] {3, 0, 0, 0, 99, 99, 99, 7});
            sim.runFor(ofSeconds(1));

            assertThat(tap.from(ancient).messages()).containsExactly("Undecodable");
            assertThat(tap.from(cluster.client("bob")).messages()).startsWith("Undecodable", "Undecodable");
        });
    }

    @Test
    void theCheckersListenersAreNotCounted() {
        Runs.assertPasses(sim -> {
            Cluster cluster = start(sim);
            settledVault(cluster);

            assertThat(cluster.client("bob").census()).containsEntry("listeners", 0);
        });
    }

    @Test
    void listenersThatPileUpWithEachGainAreNamed() {
        String message = breachOf("I11", sim -> {
            Cluster cluster = Cluster.of(Game.of(Hoarder.class)).workers(2).start(sim);
            Replicas<Hoarder> hoarder = cluster.spawn("hoarder", Hoarder.class);
            for (int i = 0; i < 6; i++) {
                cluster.handOver(hoarder, cluster.worker(2 - i % 2));
                cluster.settle();
            }
        });

        assertThat(message).contains("hoarder gets more listeners each time");
    }

    static final class Hoarder extends NetworkBehaviour {
        final NetworkVariable<Integer> count = new NetworkVariable<>(0);

        @Override
        protected void onGainedAuthority() {
            count.onChanged((before, after) -> {});
        }
    }

    @Test
    void aWorkerThatCrashesInAHandlerOwesNoRelay() {
        Runs.assertPasses(sim -> {
            Cluster cluster =
                    Cluster.of(Game.of(Mine.class)).workers(2).players("bob").start(sim);
            Replicas<Mine> mine = cluster.spawn(Spawn.of("mine", Mine.class).persistent());
            cluster.settle();

            mine.onAuthority(it -> it.blast = cluster.worker(1)::crash);
            mine.runOn(cluster.client("bob"), it -> it.tread.call());
            sim.runFor(ofSeconds(1));
        });
    }

    static final class Mine extends NetworkBehaviour {
        Runnable blast = () -> {};

        final Rpc0 tread = Rpc.toAuthority().fromAnyClient().relay(context -> {
            blast.run();
            return true;
        });
    }

    @Test
    void writesThatCancelOutAreSavedUnderTheSameVersion() {
        Runs.assertPasses(sim -> {
            Replicas<Vault> vault = settledVault(start(sim));
            List<PendingSave> saves = new ArrayList<>();
            vault.onAuthority(it -> {
                it.gold.set(1);
                it.gold.set(0);
                saves.add(it.whenSaved());
            });
            sim.runFor(ofSeconds(1));

            assertThat(saves).singleElement().matches(PendingSave::isSaved);
        });
    }
}

package dev.replicheck.testkit.cluster;

import static dev.replicheck.testkit.cluster.Chest.GAME;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.reflect.SavedAs;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.internal.invariant.Runs;
import dev.replicheck.testkit.internal.run.Failure;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ClusterTest {
    @SimTest(seeds = 5)
    void aLateJoinerSeesTheChest(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).links(Links.mobile()).start(sim);
        Replicas<Chest> chest = cluster.spawn("chest", Chest.class);

        chest.onAuthority(it -> it.slots.put(3, "ore"));
        cluster.handOver(chest, cluster.worker(2));
        Client bob = cluster.join("bob");
        cluster.settle();

        assertThat(chest.on(bob).slots).containsEntry(3, "ore");
        assertThat(chest).hasConverged().hasAuthority(cluster.worker(2));
    }

    @SimTest(seeds = 3)
    void aStartedClusterIsReadyAndAtRest(Simulation sim) {
        Cluster cluster =
                Cluster.of(GAME).workers(1, 3).gateways(2).players("ann", "bob").start(sim);
        Wiretap tap = cluster.tap();

        assertThat(cluster.workers()).hasSize(sim.choose("workers", 1, 3)).allMatch(Worker::isReady);
        assertThat(cluster.clients()).hasSize(2).allMatch(Client::isConnected);
        sim.runFor(ofSeconds(3));
        assertThat(tap.to(cluster.worker(1))).sawNothing();
    }

    @SimTest(seeds = 2)
    void aTickPublishesWhatWasWritten(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).start(sim);
        Replicas<Chest> chest = cluster.spawn("chest", Chest.class);
        cluster.settle();
        Wiretap tap = cluster.tap();

        chest.onAuthority(it -> it.gold.set(1));
        assertThat(tap).sawNothing();
        cluster.tick();

        assertThat(tap.messages()).containsExactly("Delta");
    }

    @SimTest(seeds = 2)
    void aPlayerWhoHasLeftStaysAwayAndCanJoinAgain(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).players("bob").start(sim);
        Client bob = cluster.client("bob");
        Replicas<Chest> chest = cluster.spawn("chest", Chest.class);
        cluster.settle();
        Map<String, Integer> before = bob.census();

        bob.leave();
        sim.heal();
        cluster.settle();
        assertThat(cluster.clients()).isEmpty();
        assertThat(cluster.worker(1).node().players()).isEmpty();
        assertThat(bob.census())
                .containsEntry("timers", 0)
                .containsEntry("channels", 0)
                .containsEntry("buffers", 0);

        assertThat(cluster.join("bob")).isSameAs(bob);
        cluster.settle();
        assertThat(chest).isOn(bob);
        assertThat(bob.census()).isEqualTo(before);
    }

    @SimTest(seeds = 2)
    void aDrainedWorkerStaysAwayAndAnAddedOneTakesOver(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).start(sim);
        Replicas<Chest> chest = cluster.spawn("chest", Chest.class);

        cluster.worker(1).drain();
        Worker added = cluster.addWorker();
        cluster.settle();
        sim.heal();

        assertThat(cluster.workers()).containsExactly(added);
        assertThat(cluster.worker(1).isRunning()).isFalse();
        assertThat(chest).hasAuthority(added);
    }

    @SimTest(seeds = 2)
    void aClientDialsTheGatewayThatItIsGiven(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).gateways(2).start(sim);
        Wiretap tap = cluster.tap();

        Client bob = cluster.join(Player.named("bob").via(cluster.gateway(2)));
        cluster.settle();
        assertThat(tap.from(bob).to(cluster.gateway(1))).sawNothing();
        assertThat(tap.to(bob).from(cluster.gateway(2))).sawAtLeast(1);

        tap.clear();
        bob.reconnect();
        cluster.settle();
        assertThat(tap.from(bob).messages()).contains("ClientHello");
    }

    @SavedAs("Vault")
    static final class ConflictingVault extends NetworkBehaviour {
        final NetworkVariable<String> gold = new NetworkVariable<>("");
    }

    @SimTest(seeds = 2)
    void settlingDoesNotWaitForNodesThatWereMeantToBeRefused(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).players("ann").start(sim);
        Replicas<Chest> chest = cluster.spawn("chest", Chest.class);
        Game otherBuild = Game.of(Chest.class, ConflictingVault.class);

        Client old = cluster.join(Player.named("bob").protocol(19));
        Client stale = cluster.join(Player.named("cy").game(otherBuild));
        Client impostor = cluster.join(Player.named("ann").device("impostor"));
        Worker stray = cluster.addWorker(otherBuild);
        cluster.settle();

        assertThat(old.refusal().orElseThrow()).contains("20 to 21");
        assertThat(stale.refusal().orElseThrow()).contains("Vault");
        assertThat(impostor.refusal()).isPresent();
        assertThat(chest).isNotOn(old, stale, impostor, stray).isOn(cluster.client("ann"));
        assertThat(sim.warnings()).anyMatch(line -> line.contains("worker-2") && line.contains("Vault"));
    }

    @SimTest(seeds = 2)
    void rawBytesReachAGateway(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).players("bob").start(sim);
        byte[] hugeFrame = {-1, -1, -1, 127};

        RawConnection stranger = cluster.gateway(1).connectRaw();
        stranger.send(hugeFrame);
        cluster.client("bob").sendRaw(hugeFrame);
        sim.runFor(ofSeconds(1));

        assertThat(stranger.isClosed()).isTrue();
        assertThat(new String(stranger.received(), UTF_8)).contains("passes the limit");
        assertThat(sim.warnings()).anyMatch(line -> line.contains("bob") && line.contains("passes the limit"));
    }

    @SimTest(seeds = 2)
    void aRedeployKeepsOnlyWhatIsSaved(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).players("bob").start(sim);
        Replicas<Chest> chest = cluster.spawn("chest", Chest.class);
        Replicas<Vault> vault = cluster.spawn(Vault.SAVED.init(it -> it.gold.set(7)));
        cluster.settle();

        cluster.redeploy(Game.of(Vault.class));
        cluster.settle();

        assertThat(chest).isGone();
        assertThat(vault.on(cluster.client("bob")).gold.get()).isEqualTo(7);
    }

    @Test
    void aClusterThatCannotSettleSaysWhoLacksWhatAndWhy() {
        Failure failure = Runs.run(sim -> {
                    Cluster cluster = Cluster.of(GAME).players("bob").start(sim);
                    Replicas<Chest> chest = cluster.spawn("chest", Chest.class);
                    cluster.settle();
                    cluster.gateway(1).crash();
                    chest.onAuthority(it -> it.slots.put(3, "ore"));
                    cluster.settle();
                })
                .failure();

        assertThat(failure.identity()).isEqualTo("I2 (convergence)");
        assertThat(failure.message()).contains("on bob", "slots[3]", "gateway-1 has crashed", "bob is waiting for");
    }

    @Test
    void badShapesAreRefusedByName() {
        assertThatThrownBy(() -> Cluster.of(GAME).workers(0)).hasMessage("A cluster has from 1 to 64 workers, not 0");
        assertThatThrownBy(() -> Cluster.of(GAME).gateways(3, 2)).hasMessageEndingWith("gateways, not 3 to 2");
        assertThatThrownBy(() -> Player.named(" ")).hasMessageContaining("blank");
    }

    @SimTest(seeds = 1)
    void mistakenCallsAreRefusedByName(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).players("bob").start(sim);
        cluster.spawn("chest", Chest.class);

        assertThatThrownBy(() -> cluster.worker(2)).hasMessage("There is no worker-2 among [worker-1]");
        assertThatThrownBy(() -> cluster.join("bob")).hasMessageStartingWith("bob has joined already");
        assertThatThrownBy(() -> cluster.join("worker-1")).hasMessageContaining("a host has that name");
        assertThatThrownBy(() -> cluster.find("chets", Chest.class)).hasMessageEndingWith("They hold [chest]");
        assertThatThrownBy(() -> Player.named("cy").via(cluster.worker(1))).hasMessageContaining("gateways");
        assertThatThrownBy(() -> Cluster.of(GAME).start(sim)).hasMessageEndingWith("It can hold one cluster.");
        cluster.worker(1).crash();
        assertThatThrownBy(() -> cluster.spawn("bag", Chest.class)).hasMessageContaining("when(cluster::canSpawn)");
        assertThatThrownBy(() -> cluster.worker(1).run(() -> {})).hasMessageStartingWith("worker-1 has crashed");
    }
}

package dev.replicheck.specs.lifecycle;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.OwnerEvent;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

@Tag("L3")
class OwnerEventsTest {
    static final class Pet extends NetworkBehaviour {
        final NetworkVariable<List<String>> heard = new NetworkVariable<>(List.of());

        @Override
        protected void onOwnerEvent(OwnerEvent event) {
            List<String> all = new ArrayList<>(heard.get());
            all.add(event.player() + " " + event.kind());
            heard.set(all);
        }
    }

    private Cluster cluster;
    private Replicas<Pet> pet;
    private Client ann;

    @BeforeEach
    void giveAnnAPet(Simulation sim) {
        cluster =
                Cluster.of(Game.of(Pet.class)).workers(2).players("ann", "bob").start(sim);
        ann = cluster.client("ann");
        pet = cluster.spawn(Spawn.of("pet", Pet.class).owner("ann").persistent());
        cluster.settle();
    }

    @Tag("sockets")
    @SimTest(seeds = 10)
    void eachIsHeardOnceWhileTheEntityIsHandedBackAndForth(Simulation sim) {
        duringAHandover(sim, ann::reconnect);
        duringAHandover(sim, () -> pet.onAuthority(it -> it.binding().setOwner("bob")));
        duringAHandover(sim, cluster.client("bob")::leave);

        assertThat(pet.latest().heard.get())
                .containsExactly(
                        "ann CONNECTED",
                        "ann DISCONNECTED",
                        "ann CONNECTED",
                        "ann REPLACED",
                        "bob CONNECTED",
                        "bob LEFT");
    }

    @SimTest(seeds = 1)
    void anOwnerWhoStaysAwayDisconnectsAndThenLeaves(Simulation sim) {
        ann.crash();
        sim.runFor(ofSeconds(20));
        assertThat(pet.latest().heard.get()).containsExactly("ann CONNECTED", "ann DISCONNECTED");

        sim.runFor(ofSeconds(30));
        assertThat(pet.latest().heard.get()).endsWith("ann DISCONNECTED", "ann LEFT");
    }

    @SimTest(seeds = 2)
    void aRestartOfTheCoordinatorIsNoEvent() {
        cluster.coordinator().crash();
        cluster.coordinator().restart();
        cluster.settle();

        assertThat(pet.latest().heard.get()).containsExactly("ann CONNECTED");
    }

    @SimTest(seeds = 2)
    void aRestoredEntityHearsThatItsOwnerLeftMeanwhile() {
        pet.authority().crash();
        ann.leave();
        cluster.settle();

        assertThat(pet.latest().heard.get()).containsExactly("ann LEFT");
    }

    private void duringAHandover(Simulation sim, Runnable change) {
        change.run();
        cluster.handOver(pet, cluster.worker(pet.authority() == cluster.worker(1) ? 2 : 1));
        sim.runFor(ofSeconds(1));
        cluster.settle();
    }
}

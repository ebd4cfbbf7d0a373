package dev.replicheck.specs.map;

import static dev.replicheck.testkit.cluster.Recording.added;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.MapChange;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** A listener added in {@code onNetworkSpawn} serves the authority, ghosts and late joiners alike. */
@Tag("M10")
class SpawnListenerTest {
    static final class Bag extends NetworkBehaviour {
        final NetworkMap<Integer, String> slots = new NetworkMap<>();
        final List<String> log = new ArrayList<>();

        @Override
        protected void onNetworkSpawn() {
            if (hasAuthority()) {
                slots.put(1, "bread");
            }
            slots.onChanged(change -> log.add(change.toString()));
            if (hasAuthority()) {
                slots.put(1, "toast");
            }
            log.add("spawned with " + slots);
        }
    }

    static final Cluster.Builder CLUSTER = Cluster.of(Game.of(Bag.class)).workers(2);

    @SimTest(seeds = 1)
    @Tag("M11")
    void onTheAuthorityItGetsWhatWasPresentAndThenWhatFollowedOnceTheHookReturns(Simulation sim) {
        Cluster cluster = CLUSTER.start(sim);

        Replicas<Bag> bag = cluster.spawn("bag", Bag.class);

        assertThat(bag.on(cluster.worker(1)).log)
                .containsExactly("spawned with {1=toast}", "ADDED 1: bread", "UPDATED 1: bread -> toast");
    }

    @SimTest(seeds = 3)
    void onAProxyItGetsTheContentsAndThenOnlyLaterChanges(Simulation sim) {
        Cluster cluster = CLUSTER.links(Links.mobile()).start(sim);
        Replicas<Bag> bag = cluster.spawn("bag", Bag.class);
        cluster.settle();
        Client bob = cluster.join("bob");
        cluster.settle();

        bag.onAuthority(it -> it.slots.remove(1));
        cluster.settle();

        assertThat(List.of(cluster.worker(2), bob))
                .allSatisfy(proxy -> assertThat(bag.on(proxy).log)
                        .containsExactly("spawned with {1=toast}", "ADDED 1: toast", "REMOVED 1: toast"));
    }

    @SimTest(seeds = 1)
    void aListenerAddedAnywhereElseGetsNoReplay(Simulation sim) {
        Replicas<Bag> bag = CLUSTER.start(sim).spawn("bag", Bag.class);
        List<MapChange<Integer, String>> heard = new ArrayList<>();

        bag.onAuthority(it -> it.slots.onChanged(heard::add));
        bag.onAuthority(it -> it.slots.put(2, "jam"));

        assertThat(heard).containsExactly(added(2, "jam"));
    }
}

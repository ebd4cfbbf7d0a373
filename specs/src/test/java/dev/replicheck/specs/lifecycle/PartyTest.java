package dev.replicheck.specs.lifecycle;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.PlayerEvent;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** A party drops the members who leave, wherever it is at the time. */
@Tag("L4")
class PartyTest {
    abstract static class Party extends NetworkBehaviour {
        @Persist
        final NetworkMap<String, Boolean> members = new NetworkMap<>();

        final NetworkVariable<Integer> farewells = new NetworkVariable<>(0);
        Subscription listening;

        void listen() {
            listening = worker().onPlayer(event -> {
                if (event.kind() == PlayerEvent.Kind.LEFT && hasAuthority()) {
                    members.remove(event.player());
                    farewells.set(farewells.get() + 1);
                }
            });
        }
    }

    static final class ListensAsAuthority extends Party {
        @Override
        protected void onGainedAuthority() {
            listen();
        }

        @Override
        protected void onLostAuthority() {
            listening.cancel();
        }
    }

    static final class ListensOnEveryWorker extends Party {
        @Override
        protected void onNetworkSpawn() {
            if (node().name().startsWith("worker")) {
                listen();
            }
        }
    }

    private Cluster cluster;
    private List<Replicas<? extends Party>> parties;

    @BeforeEach
    void formParties(Simulation sim) {
        Game game = Game.of(ListensAsAuthority.class, ListensOnEveryWorker.class);
        cluster = Cluster.of(game).workers(2).players("ann", "bob").start(sim);
        parties = List.of(form(ListensAsAuthority.class), form(ListensOnEveryWorker.class));
        cluster.settle();
    }

    @Tag("sockets")
    @SimTest(seeds = 20)
    void aLeaveDuringItsHandoverIsHeardOnce(Simulation sim) {
        cluster.client("ann").leave();
        sim.runFor(ofMillis(sim.choose("head start", 0, 60)));
        parties.forEach(party -> cluster.handOver(party, cluster.worker(2)));
        sim.runFor(ofMillis(sim.choose("lag", 0, 30)));
        cluster.client("bob").leave();
        cluster.settle();

        assertThat(parties).allSatisfy(party -> {
            assertThat(party.latest().members).isEmpty();
            assertThat(party.latest().farewells.get()).isEqualTo(2);
        });
    }

    @SimTest(seeds = 2)
    void aLeaveBetweenACrashAndTheRestoreIsHeard() {
        cluster.worker(1).crash();
        cluster.client("ann").leave();
        cluster.settle();

        assertThat(parties)
                .allSatisfy(party -> assertThat(party.latest().members).containsOnlyKeys("bob"));
    }

    private <T extends Party> Replicas<T> form(Class<T> type) {
        return cluster.spawn(Spawn.of(type.getSimpleName(), type).persistent().init(party -> {
            party.members.put("ann", true);
            party.members.put("bob", true);
        }));
    }
}

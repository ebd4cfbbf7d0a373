package dev.replicheck.specs.rpc;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.rpc.RpcReasons;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

@Tag("R7")
class ChosenPlayersTest {
    private Cluster cluster;
    private Replicas<Bell> bell;

    @BeforeEach
    void spawnAlicesBell(Simulation sim) {
        cluster = Cluster.of(Bell.GAME).workers(2).players("alice", "bob", "cy").start(sim);
        bell = cluster.spawn(Bell.ownedBy("alice"));
        cluster.settle();
    }

    @SimTest(seeds = 1)
    void nothingIsSentToAnyoneElseNotEvenTheOwner(Simulation sim) {
        Wiretap toAlice = cluster.tap().to(cluster.client("alice"));

        bell.onAuthority(it -> it.chime.callFor(List.of("bob", "cy", "absent"), 1));
        bell.onAuthority(it -> it.hum.callFor(List.of("bob"), 2));
        sim.runFor(ofMillis(100));

        assertThat(heardBy("bob")).containsExactlyInAnyOrder(1, 2);
        assertThat(heardBy("cy")).containsExactly(1);
        assertThat(toAlice).sawNothing();
    }

    @Tag("sockets")
    @SimTest(seeds = 1)
    void theyKeepTheirPlaceAmongCallsToAllAcrossAHandover() {
        bell.onAuthority(it -> {
            it.chime.callFor(List.of("bob"), 1);
            it.chime.call(2);
        });
        cluster.handOver(bell, cluster.worker(2));
        cluster.settle();
        bell.onAuthority(it -> it.chime.callFor(List.of("cy"), 3));
        cluster.settle();

        assertThat(heardBy("alice")).containsExactly(2);
        assertThat(heardBy("bob")).containsExactly(1, 2);
        assertThat(heardBy("cy")).containsExactly(2, 3);
    }

    @SimTest(seeds = 1)
    void aCallForNobodyIsRefusedAndOnlyACallToClientsCanChoose() {
        bell.onAuthority(it -> {
            assertThat(it.chime.callFor(List.of(), 1).reason()).contains(RpcReasons.NOT_SENT);
            assertThatThrownBy(() -> it.whisper.callFor(List.of("bob"), 1))
                    .hasMessageContaining("Bell.whisper cannot go to chosen players");
        });
    }

    private List<Integer> heardBy(String player) {
        return bell.on(cluster.client(player)).heard;
    }
}

package dev.replicheck.testkit.internal.cluster;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.StateMessage.Despawn;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Wiretap;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** What a modified client gains by claiming ids of its own choosing. */
@Tag("C5")
class FalseClaimsTest {
    static final class Account extends NetworkBehaviour {}

    private static final Game GAME = Game.builder()
            .components(Account.class)
            .avatar(player -> Spawn.of("account/" + player, Account.class).visibleTo(Audience.OWNER))
            .build();

    private Simulation sim;
    private Cluster cluster;
    private ClientHandle mallory;

    @BeforeEach
    void start(Simulation simulation) {
        sim = simulation;
        cluster = Cluster.of(GAME)
                .players("ann", "mallory")
                .links(Links.perfect())
                .start(sim);
        mallory = (ClientHandle) cluster.client("mallory");
        cluster.settle();
    }

    @SimTest(seeds = 1)
    void neitherTheAnswerNorItsTimeTellsWhetherAPlayerIsOnline() {
        assertThat(timeToDespawnOf("account/ann")).isEqualTo(timeToDespawnOf("account/bob"));
    }

    @SimTest(seeds = 1)
    void aFloodOfClaimsReachesTheCoordinatorOnlyAtAPace() {
        Wiretap toCoordinator = cluster.tap().to(cluster.coordinator());

        mallory.startLying(IntStream.range(0, 5_000)
                .mapToObj(i -> EntityId.ofKey("guess " + i))
                .toList());
        sim.runFor(ofMillis(500));

        assertThat(toCoordinator.messages()).filteredOn("Locate"::equals).hasSizeBetween(500, 1_500);
        mallory.stopLying();
    }

    private Duration timeToDespawnOf(String key) {
        EntityId id = EntityId.ofKey(key);
        Wiretap toMallory = cluster.tap().to(mallory);
        mallory.startLying(List.of(id));
        sim.runUntil("she is welcomed", () -> toMallory.messages().contains("Welcome"));
        Duration welcomed = sim.now();
        sim.runUntil("she is answered", () -> toMallory.messages().contains("Despawn"));
        Duration taken = sim.now().minus(welcomed);

        assertThat(toMallory.carried(Wire.frame(new Despawn(id, new EntityVersion(0, 0, 1)))))
                .isTrue();
        mallory.stopLying();
        cluster.settle();
        return taken;
    }
}

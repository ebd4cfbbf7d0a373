package dev.replicheck.specs.builds;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.Containers;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.reflect.Setting;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.runtime.slice.Slice;
import dev.replicheck.runtime.slice.SliceLibrary;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Worker;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

@Tag("D4")
@Tag("B8")
class ConflictsTest {
    interface Live {

        final class Hero extends NetworkBehaviour {
            @Setting
            int stride = 3;

            final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

            @VisibleTo(Audience.WORKERS)
            final NetworkVariable<Integer> suspicion = new NetworkVariable<>(0);

            final DataSet<Float> heat = new DataSet<>(0f);
            final Rpc0 wave = Rpc.toAuthority().handle(call -> {});
        }
    }

    interface Retyped {

        final class Hero extends NetworkBehaviour {
            final NetworkVariable<Float> gold = new NetworkVariable<>(0f);
        }
    }

    interface Hidden {

        final class Hero extends NetworkBehaviour {
            @VisibleTo(Audience.OWNER)
            final NetworkVariable<Integer> gold = new NetworkVariable<>(0);
        }
    }

    interface Opened {

        final class Hero extends NetworkBehaviour {
            final Rpc0 wave = Rpc.toAuthority().fromAnyClient().handle(call -> {});
        }
    }

    interface Rounded {

        final class Hero extends NetworkBehaviour {
            final DataSet<Float> heat = new DataSet<>(0f).quantised(0, 1, 8);
        }
    }

    interface Longer {

        final class Hero extends NetworkBehaviour {
            @Setting
            int stride = 4;
        }
    }

    interface Backstage {

        final class Hero extends NetworkBehaviour {
            @VisibleTo(Audience.WORKERS)
            final NetworkVariable<String> suspicion = new NetworkVariable<>("");
        }
    }

    private static final String TOWN = """
{"format": 1, "entities": {"mayor": {"Hero": {}}}}""";

    private Simulation sim;
    private Cluster cluster;

    @BeforeEach
    void start(Simulation simulation) {
        sim = simulation;
        cluster = Cluster.of(gameOf(Live.Hero.class)).start(sim);
    }

    @SimTest(seeds = 1)
    @Tag("sockets")
    void aChangedTypeOrAudienceIsRefusedByFieldWithBothShapes() {
        assertThat(refusalOf(Retyped.Hero.class))
                .contains("Hero.gold is Float in its build and Integer in the cluster");
        assertThat(refusalOf(Hidden.Hero.class))
                .contains("Hero.gold is Integer (for OWNER) in its build and Integer (for EVERYONE) in the cluster");
    }

    @SimTest(seeds = 1)
    void soAreTheChangedTraitsOfABehavioursRpcOrDataSet() {
        assertThat(refusalOf(Opened.Hero.class))
                .contains(
                        "Hero.wave is an RPC (from any client) in its build and an RPC (from the owner) in the cluster");
        assertThat(refusalOf(Rounded.Hero.class))
                .contains(
                        "Hero.heat is Float (quantised from 0.0 to 1.0 in 8 bits) in its build and Float in the cluster");
    }

    @SimTest(seeds = 1)
    @Tag("B9")
    void soIsAChangedDefaultThatALevelReliesOn() {
        assertThat(refusalOf(Longer.Hero.class))
                .contains("Hero.stride, which the level 'town' leaves out, is 4 in its build and 3 in the cluster");
    }

    @SimTest(seeds = 1)
    @Tag("D3")
    void aFieldForWorkersKeepsOutAWorkerAndNoClient() {
        sim.ignore(Invariant.NO_ESCAPED_EXCEPTIONS); // A refused worker would otherwise fail the run.

        Client client = cluster.join(Player.named("ann").game(gameOf(Backstage.Hero.class)));
        Worker worker = cluster.addWorker(gameOf(Backstage.Hero.class));
        sim.runFor(ofSeconds(1));

        assertThat(client.node().all(Backstage.Hero.class)).hasSize(1);
        assertThat(worker.isReady()).isFalse();
        assertThat(sim.warnings()).anyMatch(line -> line.contains("Hero.suspicion is String in its build and Integer"));
    }

    @SimTest(seeds = 1)
    void soDoOtherContainers() {
        sim.ignore(Invariant.NO_ESCAPED_EXCEPTIONS);
        Game divided = gameOf(Live.Hero.class).toBuilder()
                .containers(Containers.grid(2, 1, 100))
                .build();

        Worker worker = cluster.addWorker(divided);
        sim.runFor(ofSeconds(1));

        assertThat(worker.isReady()).isFalse();
        assertThat(sim.warnings()).anyMatch(line -> line.contains("Game.containers is 2 by 1"));
    }

    private String refusalOf(Class<? extends NetworkBehaviour> hero) {
        Client client = cluster.join(
                Player.named(hero.getEnclosingClass().getSimpleName()).game(gameOf(hero)));
        sim.runUntil("the refusal", () -> client.refusal().isPresent());
        return client.refusal().orElseThrow();
    }

    private static Game gameOf(Class<? extends NetworkBehaviour> hero) {
        Game game = Game.of(hero);
        Slice town = SliceLibrary.ofTexts(game.componentTypes(), Map.of("town.json", TOWN))
                .load("town");
        return game.toBuilder().level(town).build();
    }
}

package dev.replicheck.specs.builds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.reflect.Range;
import dev.replicheck.runtime.reflect.SavedAs;
import dev.replicheck.runtime.reflect.Setting;
import dev.replicheck.specs.FailingSpec;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plain settings, and what is saved, differ between the builds. */
@Tag("D3")
@SuppressWarnings("SameNameButDifferent") // Each build has its own classes under the same names.
class SettingsBetweenBuildsTest {
    interface First {
        final class Gun extends NetworkBehaviour {
            @Setting
            Old.Kind looks = Old.Kind.SHIELD;

            final NetworkVariable<Integer> ammo = new NetworkVariable<>(0);
        }
    }

    interface Second {
        final class Gun extends NetworkBehaviour {
            @Setting
            New.Kind looks = New.Kind.SHIELD;

            @Setting
            int range = 1;

            @Persist
            final NetworkVariable<Integer> ammo = new NetworkVariable<>(0);
        }
    }

    private static final Game FIRST = Game.of(First.Gun.class);
    private static final Game SECOND = Game.of(Second.Gun.class);

    @SimTest(seeds = 1)
    @Tag("D5")
    void aSettingAndAConstantSurviveTheSavesOfABuildThatLacksThem(Simulation sim) {
        Cluster cluster = Cluster.of(SECOND).start(sim);
        Replicas<Second.Gun> gun =
                cluster.spawn(Spawn.of("gun", Second.Gun.class).persistent().init(it -> {
                    it.looks = New.Kind.WAND;
                    it.range = 9;
                }));

        for (Game build : List.of(FIRST, FIRST, SECOND)) {
            cluster.settle();
            cluster.redeploy(build);
        }
        cluster.settle();

        assertThat(gun.on(cluster.worker(1)).looks).isEqualTo(New.Kind.WAND);
        assertThat(gun.on(cluster.worker(1)).range).isEqualTo(9);
    }

    @SimTest(seeds = 1)
    void aBuildThatSavesAFieldTakesOverEntitiesThatAreNotSaved(Simulation sim) {
        Cluster cluster = Cluster.of(FIRST).start(sim);
        cluster.spawn(Spawn.of("gun", First.Gun.class).init(it -> it.ammo.set(6)));

        cluster.rollOut(SECOND);
        cluster.settle();

        assertThat(cluster.find("gun", Second.Gun.class).latest().ammo.get()).isEqualTo(6);
    }

    @SimTest(seeds = 1)
    @Tag("D5")
    void aFieldStaysSavedWhileABuildThatWouldNotSaveItWritesIt(Simulation sim) {
        Cluster cluster = Cluster.of(SECOND).start(sim);
        cluster.spawn(Spawn.of("gun", Second.Gun.class).persistent());
        cluster.rollOut(FIRST);
        cluster.settle();

        cluster.find("gun", First.Gun.class).onAuthority(it -> it.ammo.set(6));
        cluster.settle();
        cluster.redeploy(SECOND);
        cluster.settle();

        assertThat(cluster.find("gun", Second.Gun.class).latest().ammo.get()).isEqualTo(6);
    }

    @SavedAs("Gun")
    static final class ShortGun extends NetworkBehaviour {
        @Setting
        @Range(min = 1, max = 3)
        int range = 1;
    }

    static final class Narrowing {
        @SimTest(seeds = 1)
        void rollOut(Simulation sim) {
            Cluster cluster = Cluster.of(SECOND).workers(2).start(sim);
            cluster.spawn(Spawn.of("gun", Second.Gun.class).persistent().init(it -> it.range = 8));
            cluster.settle();
            cluster.rollOut(Game.of(ShortGun.class));
            cluster.settle();
        }
    }

    @Test
    @Tag("D4")
    void aReportSaysWhyANodeRefusedAnEntity(@TempDir Path output) {
        Throwable failure = FailingSpec.failureOf(output, Narrowing.class, "rollOut");

        // Not only in the log, which a report lacks if another logger has it.
        assertThat(failure)
                .hasMessageFindingMatch("(?-s)Worth knowing:(\\n.+)*Gun.range: must be from 1 to 3 but is 8");
    }

    static final class Cannon extends NetworkBehaviour {
        @Setting
        @Persist(formerly = "range")
        int reach;
    }

    static final class Sight extends Component {
        @Setting
        @Persist(formerly = "range")
        int reach;
    }

    @Test
    @Tag("D2")
    void aFormerNameOnAPlainSettingPointsToTheSettingsName() {
        assertThatThrownBy(() -> Game.of(Cannon.class))
                .hasMessageContainingAll("Cannon.reach", "@Setting(name = \"range\")");
        assertThatThrownBy(() -> Game.of(Sight.class))
                .hasMessageContainingAll("Sight.reach", "@Setting(name = \"range\")");
    }
}

package dev.replicheck.specs.builds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.reflect.Setting;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;
import org.junit.jupiter.api.Tag;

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
}

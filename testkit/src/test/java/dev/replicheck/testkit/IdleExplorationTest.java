package dev.replicheck.testkit;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.internal.explore.Trial;
import org.junit.jupiter.api.Test;

/** The ways in which an exploration could be green, having done nothing. */
class IdleExplorationTest extends Searches {
    private static final Game GAME = Game.of(Bell.class);

    static final class Bell extends NetworkBehaviour {
        final Rpc<Integer> ring = Rpc.toAuthority().fromAnyClient().handle((times, context) -> {});
        final Rpc<Integer> melt = Rpc.toAuthority().handle((times, context) -> {});
    }

    private record Scene(Simulation sim, Cluster cluster, Client bob, Replicas<Bell> bell) {
        static Scene of(Simulation sim) {
            Cluster cluster = Cluster.of(GAME).players("bob").start(sim);
            Replicas<Bell> bell = cluster.spawn("bell", Bell.class);
            cluster.settle();
            return new Scene(sim, cluster, cluster.client("bob"), bell);
        }

        void ring() {
            bell.runOn(bob, it -> it.ring.call(1));
        }

        void explore(Runnable action) {
            sim.explore().action("act", action).runFor(ofSeconds(1));
        }
    }

    private String complaint(Trial.Body body) {
        return finding("seeds=3", body).error().getMessage();
    }

    @Test
    void theCoverageLineGivesTheShareOfCallsThatRan() {
        passes("seeds=3", sim -> {
            Scene scene = Scene.of(sim);
            scene.explore(() -> scene.bell.runOn(scene.bob, it -> {
                it.ring.call(1);
                it.melt.call(1);
            }));
        });

        assertThat(said).singleElement().asString().containsPattern(", 50% of \\d+ calls ran; never ran: .*melt");
    }

    @Test
    void callsThatAreNeverAnsweredFailThoughOneOfTheSetUpRan() {
        assertThat(complaint(sim -> {
                    Scene scene = Scene.of(sim);
                    scene.ring();
                    scene.cluster.settle();
                    scene.cluster.worker(1).crash();
                    scene.explore(scene::ring);
                }))
                .contains("In 3 seeds, no call was ever answered", "ring", "Check that the entity still exists");
    }

    @Test
    void aRefusalIsAnAnswer() {
        passes("seeds=3", sim -> {
            Scene scene = Scene.of(sim);
            scene.explore(() -> scene.bell.runOn(scene.bob, it -> it.melt.call(1)));
        });

        assertThat(said).singleElement().asString().contains(" 0% of ", "melt refused");
    }

    @Test
    void aRunOnThatIsAlwaysFalseFails() {
        assertThat(complaint(sim -> {
                    Scene scene = Scene.of(sim);
                    scene.bob.crash();
                    scene.explore(scene::ring);
                }))
                .contains("no action ever found a copy to run on: act");
    }

    @Test
    void codeForAnEntityThatIsGoneFails() {
        assertThat(complaint(sim -> {
                    Scene scene = Scene.of(sim);
                    scene.bell.despawn();
                    scene.explore(() -> scene.bell.onAuthority(it -> {}));
                }))
                .contains("no action ever found a copy to run on: act");
    }

    @Test
    void oneIdleActionAmongOthersIsNamed() {
        passes("seeds=5", sim -> {
            Scene scene = Scene.of(sim);
            scene.bob.crash();
            sim.explore()
                    .action("ring", scene::ring)
                    .action("polish", () -> scene.bell.onAuthority(it -> {}))
                    .runFor(ofSeconds(1));
        });

        assertThat(said).singleElement().asString().endsWith("; never found a copy to run on: ring");
    }

    @Test
    void faultsAloneThatNeverStrikeFail() {
        assertThat(complaint(sim -> sim.explore().faults(Faults.resets()).runFor(ofSeconds(5))))
                .contains("no fault ever struck: reset");
    }

    @Test
    void anExplorationOfNothingFails() {
        assertThat(complaint(sim -> sim.explore().runFor(ofSeconds(1)))).contains("had no action, fault or model");
    }
}

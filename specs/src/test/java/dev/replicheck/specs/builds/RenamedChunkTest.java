package dev.replicheck.specs.builds;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.binding.NetBindable;
import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.cluster.Cluster;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

@Tag("D2")
@SuppressWarnings("SameNameButDifferent") // Each build has its own classes under the same names.
class RenamedChunkTest {
    abstract static class AnyDoor extends Component implements NetBindable {
        ReplicaChunk chunk;

        AnyDoor(ReplicaChunk chunk) {
            this.chunk = chunk;
        }

        @Override
        public ReplicaChunk getNetworkBinding() {
            return chunk;
        }

        @Override
        public void setNetworkBinding(ReplicaChunk received) {
            chunk = received;
        }

        @Override
        public void unbindFromNetwork() {}
    }

    interface First {
        final class Latch extends ReplicaChunk {
            @Persist
            final DataSet<Integer> knocks = new DataSet<>(0);
        }

        final class Door extends AnyDoor {
            Door() {
                super(new Latch());
            }
        }

        Game GAME = Game.builder()
                .components(Door.class)
                .network(it -> it.register(Latch.class, Latch::new))
                .build();
    }

    interface Followed {
        final class Bolt extends ReplicaChunk {
            @Persist(formerly = "Latch.knocks")
            final DataSet<Integer> knocks = new DataSet<>(0);
        }

        final class Door extends AnyDoor {
            Door() {
                super(new Bolt());
            }
        }

        Game GAME = Game.builder()
                .components(Door.class)
                .network(it -> it.register(Bolt.class, Bolt::new))
                .build();
    }

    interface Careless {
        final class Bolt extends ReplicaChunk {
            @Persist
            final DataSet<Integer> knocks = new DataSet<>(0);
        }

        final class Door extends AnyDoor {
            Door() {
                super(new Bolt());
            }
        }

        Game GAME = Game.builder()
                .components(Door.class)
                .network(it -> it.register(Bolt.class, Bolt::new))
                .build();
    }

    private Cluster cluster;

    @BeforeEach
    void saveADoor(Simulation sim) {
        cluster = Cluster.of(First.GAME).start(sim);
        cluster.spawn(Spawn.of("door", First.Door.class)
                .with(NetBindingComponent.class)
                .persistent());
        ((First.Latch) chunk()).knocks.set(3);
        cluster.settle();
    }

    @SimTest(seeds = 1)
    void itIsFollowedThroughARollback() {
        Followed.Bolt bolt = (Followed.Bolt) deploy(Followed.GAME);
        bolt.knocks.set(bolt.knocks.get() + 1);
        cluster.settle();

        assertThat(((First.Latch) deploy(First.GAME)).knocks.get()).isEqualTo(4);
    }

    @SimTest(seeds = 1)
    void withoutItsFormerNameItIsRefused(Simulation sim) {
        sim.ignore(Invariant.NO_ESCAPED_EXCEPTIONS);
        cluster.redeploy(Careless.GAME);
        sim.runFor(ofSeconds(3));

        assertThat(sim.warnings())
                .anyMatch(it -> it.contains("'door'") && it.contains("Bolt seems to be Latch renamed"));
        assertThat(((First.Latch) deploy(First.GAME)).knocks.get()).isEqualTo(3);
    }

    private ReplicaChunk deploy(Game build) {
        cluster.redeploy(build);
        cluster.settle();
        return chunk();
    }

    private ReplicaChunk chunk() {
        return cluster.worker(1).node().all(AnyDoor.class).get(0).chunk;
    }
}

package dev.replicheck.specs.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** A client can choose a map's keys, as item names or coordinates, so that all have one hash code. */
@Tag("S9")
class CollidingKeysTest {
    private static final int KEYS = 1000;

    record Spot(int x) {
        static final ThreadLocal<AtomicInteger> COMPARISONS = ThreadLocal.withInitial(AtomicInteger::new);

        @Override
        public boolean equals(Object other) {
            COMPARISONS.get().incrementAndGet();
            return other instanceof Spot spot && spot.x == x;
        }

        @Override
        public int hashCode() {
            return 0;
        }
    }

    static final class Board extends NetworkBehaviour {
        final NetworkMap<Spot, Integer> marks = new NetworkMap<>();
    }

    @SimTest(seeds = 1)
    void noNodeComparesEachKeyWithAllOthers(Simulation sim) {
        Cluster cluster =
                Cluster.of(Game.of(Board.class)).workers(2).players("ann").start(sim);
        Spot.COMPARISONS.get().set(0);
        Replicas<Board> board = cluster.spawn("board", Board.class);

        board.onAuthority(it -> IntStream.range(0, KEYS).forEach(x -> it.marks.put(new Spot(x), x)));
        cluster.settle();
        board.onAuthority(it -> it.marks.replaceAll((spot, mark) -> mark + 1));
        cluster.handOver(board, cluster.worker(2));
        Client bob = cluster.join("bob");
        cluster.settle();

        assertThat(board.on(bob).marks.get(new Spot(7))).isEqualTo(8);
        assertThat(Spot.COMPARISONS.get()).hasValueLessThan(30 * KEYS);
    }
}

package dev.replicheck.specs.zoo.deep;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.specs.zoo.ZooBug;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;
import net.jqwik.api.Arbitraries;

/** Needs a walk of 16 steps that winds back on itself, where a wall sends the walker to the start. */
@SuppressWarnings("EnumOrdinal") // the constants are declared in the order in which they are used
final class MazeExit implements ZooBug {
    private static final List<String> MAZE =
            List.of("#######", "#S#..X#", "#.#.###", "#.#...#", "#.###.#", "#.....#", "#######");

    enum Direction {
        NORTH(0, -1),
        EAST(1, 0),
        SOUTH(0, 1),
        WEST(-1, 0);

        private final int dx;
        private final int dy;

        Direction(int dx, int dy) {
            this.dx = dx;
            this.dy = dy;
        }
    }

    record Cell(int x, int y) {}

    private static final Cell START = new Cell(1, 1);

    static final class Walker extends NetworkBehaviour {
        final NetworkVariable<Cell> cell = new NetworkVariable<>(START);
        final NetworkVariable<Integer> keys = new NetworkVariable<>(0);

        private final boolean fixed;

        Walker(boolean fixed) {
            this.fixed = fixed;
        }

        void walk(Direction direction) {
            Cell next = new Cell(cell.get().x() + direction.dx, cell.get().y() + direction.dy);
            char ground = MAZE.get(next.y()).charAt(next.x());
            cell.set(ground == '#' ? START : next);
            // The mistake: the exit takes a key without asking whether there is one.
            if (ground == 'X' && (!fixed || keys.get() > 0)) {
                keys.set(keys.get() - 1);
            }
        }
    }

    @Override
    public String id() {
        return "Z21";
    }

    @Override
    public String mistake() {
        return "a maze's exit takes a key that is not there";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        Game game = Game.builder()
                .component(Walker.class, node -> new Walker(fixed))
                .build();
        Cluster cluster = Cluster.of(game).workers(2).start(sim);
        Replicas<Walker> walker = cluster.spawn("walker", Walker.class);

        sim.eventually(
                "keys are never owed",
                () -> assertThat(walker.latest().keys.get()).isNotNegative());
        sim.explore()
                .action("walk", Arbitraries.of(Direction.class), way -> walker.onAuthority(it -> it.walk(way)))
                .faults(cluster.handovers())
                .runFor(ofSeconds(10));
    }

    @Override
    public void shortestPlan(Replay plan) {
        for (char way : "SSSSEEEENNWWNNEE".toCharArray()) {
            plan.at("0s").step("walk", Direction.values()["NESW".indexOf(way)]);
        }
    }
}

package dev.replicheck.runtime;

import dev.replicheck.runtime.internal.game.Grid;

/**
 * Splits the world into a grid over x and z. The workers, in the order of their names, share the containers in runs of
 * equal length, row by row. The outer containers reach outwards without end.
 */
public final class Containers {
    final Grid grid;

    private Containers(Grid grid) {
        this.grid = grid;
    }

    /**
     * Returns a grid of squares whose first has its corner at the origin. An entity is ghosted within a quarter of
     * {@code size} of a worker's containers, and handed over once it is a twentieth of {@code size} inside them.
     *
     * @param columns containers along x
     * @param rows containers along z; with {@code columns}, at most 65,536 in all
     */
    public static Containers grid(int columns, int rows, float size) {
        return new Containers(new Grid(columns, rows, size, size / 4, size / 20));
    }

    /** Returns this grid with other distances for ghosting and for handing over. */
    public Containers margins(float ghost, float handover) {
        return new Containers(new Grid(grid.columns(), grid.rows(), grid.size(), ghost, handover));
    }
}

package dev.replicheck.runtime.internal.game;

import dev.replicheck.runtime.internal.document.Value;
import dev.replicheck.runtime.math.Vec3;

/** The containers' geometry. Containers are numbered row by row. */
public record Grid(int columns, int rows, float size, float ghostMargin, float handoverMargin) {
    private static final int MAX_CONTAINERS = 65_536;

    public Grid {
        if (columns < 1 || rows < 1 || (long) columns * rows > MAX_CONTAINERS) {
            throw new IllegalArgumentException(
                    "A grid has from 1 to " + MAX_CONTAINERS + " containers, not " + columns + " by " + rows);
        }
        if (!(size > 0 && Float.isFinite(size))) {
            throw new IllegalArgumentException("A container's size must be positive, not " + size);
        }
        if (!(handoverMargin >= 0 && handoverMargin <= ghostMargin && ghostMargin <= size)) {
            throw new IllegalArgumentException("Margins need 0 <= handover <= ghost <= " + size + ", but handover is "
                    + handoverMargin + " and ghost is " + ghostMargin);
        }
    }

    /** Returns which of {@code workers} workers, counted in the order of their names, has the position's container. */
    public int workerAt(Vec3 position, int workers) {
        return workerOf(cell(position.x(), columns), cell(position.z(), rows), workers);
    }

    /** Returns whether one of that worker's containers is within {@code margin} of the position along both axes. */
    public boolean isNear(Vec3 position, float margin, int worker, int workers) {
        int firstColumn = cell(position.x() - margin, columns);
        int lastColumn = cell(position.x() + margin, columns);
        int lastRow = cell(position.z() + margin, rows);
        for (int row = cell(position.z() - margin, rows); row <= lastRow; row++) {
            for (int column = firstColumn; column <= lastColumn; column++) {
                if (workerOf(column, row, workers) == worker) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Describes what decides which worker an entity belongs on. */
    String describe() {
        return columns + " by " + rows + " of " + Value.ofFloat(size) + " with a handover margin of "
                + Value.ofFloat(handoverMargin);
    }

    private int workerOf(int column, int row, int workers) {
        int containers = columns * rows;
        return (int) ((long) (row * columns + column) * Math.min(workers, containers) / containers);
    }

    private int cell(float coordinate, int cells) {
        int cell = (int) (coordinate / size);
        return cell < 0 ? 0 : cell < cells ? cell : cells - 1;
    }
}

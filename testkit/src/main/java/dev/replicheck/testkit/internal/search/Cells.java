package dev.replicheck.testkit.internal.search;

import dev.replicheck.testkit.internal.explore.RouteStep;
import dev.replicheck.testkit.internal.run.Gauge;
import dev.replicheck.testkit.internal.run.Gauge.Sighting;
import dev.replicheck.testkit.internal.run.WeightedChoice;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The values that one gauge has taken in a search, each a cell with ways to get there again. */
final class Cells {
    private static final int MOST_NUMBERS = 256;
    private static final int MOST_LABELS = 4096;
    private static final double AT_AN_EXTREME = 0.5;

    /** An extreme is passed over if it has had this many times the visits of a value in the middle. */
    private static final int FAR_COMMONER = 4;

    /** The most that a gauge is held back for having many rare values. Its extremes may still matter. */
    private static final int MOST_NOISE = 16;

    /** One value of the gauge. */
    static final class Cell {
        final Cells gauge;
        final double value;

        /** How many runs came here or tried to. */
        long visits;

        /** How many came here by steps of their own, and not by those of an earlier run. */
        long arrivals;

        /** The quickest way here, which leaves the most time to go on. Null if it was given up for memory. */
        @Nullable
        Visit soonest;

        /** The newest way here, since the quickest may lack something that no gauge shows. */
        @Nullable
        Visit newest;

        Cell(Cells gauge, double value) {
            this.gauge = gauge;
            this.value = value;
        }

        double rarity() {
            return soonest == null ? 0 : 1.0 / visits / visits;
        }
    }

    /**
     * A run that passed.
     *
     * @param inherited how many of its steps were just those of an earlier run
     * @param from the cell that it was to go on from
     */
    record Arrival(
            long seed,
            List<RouteStep> steps,
            int inherited,
            @Nullable Cell from) {}

    private final boolean isNumber;
    private final Map<Double, Cell> cells = new LinkedHashMap<>();
    private final WastedRuns wasted = new WastedRuns();
    private @Nullable Cell lowest;
    private @Nullable Cell highest;

    Cells(boolean isNumber) {
        this.isNumber = isNumber;
    }

    Collection<Cell> all() {
        return cells.values();
    }

    /** Takes in a run's values, and returns how many were new. With no {@code room} it adds only new extremes, in place of the old. */
    int add(Gauge gauge, Arrival run, boolean room) {
        List<Cell> found = new ArrayList<>();
        for (Sighting sighting : gauge.sightings()) {
            Cell cell = cells.get(sighting.value());
            if (cell == null) {
                cell = open(sighting.value(), room && cells.size() < (isNumber ? MOST_NUMBERS : MOST_LABELS));
                if (cell == null) {
                    continue;
                }
                found.add(cell);
            }
            cell.visits++;
            cell.arrivals += cell.arrivals == 0 || sighting.first().steps() > run.inherited() ? 1 : 0;
            if (cell.soonest == null || sighting.first().isBefore(cell.soonest.place())) {
                cell.soonest = new Visit(run.seed(), run.steps(), sighting.first(), sighting.previous());
            }
            if (sighting.last().steps() > run.inherited()) {
                cell.newest = new Visit(run.seed(), run.steps(), sighting.last(), sighting.previous());
            }
        }
        // The run has already gone on from all but the last of what it found.
        for (int i = 0; i < found.size(); i++) {
            found.get(i).visits = (long) found.size() - i;
        }
        wasted.found(found.size(), cells.size(), run.from() != null && run.from().gauge == this);
        return found.size();
    }

    /**
     * How many runs its next news may be expected to take, roughly. That is more if all its values are common, if many
     * runs got no further, or if so many values are rare that it is probably noise. It is infinite if it has no cell.
     */
    double cost() {
        long fewest = Long.MAX_VALUE;
        for (Cell cell : cells.values()) {
            fewest = cell.soonest == null ? fewest : Math.min(fewest, cell.arrivals);
        }
        if (fewest == Long.MAX_VALUE) {
            return Double.POSITIVE_INFINITY;
        }
        int aboutAsRare = 0;
        for (Cell cell : cells.values()) {
            aboutAsRare += cell.arrivals <= 2 * fewest ? 1 : 0;
        }
        return (wasted.runs() + fewest) * Math.sqrt(Math.min(MOST_NOISE, 1 + aboutAsRare / 3.0));
    }

    /** A cell to go on from. Its {@link #cost} must be finite. */
    Cell choose(RandomGenerator random) {
        wasted.spend();
        Cell rare = WeightedChoice.of(List.copyOf(cells.values()), Cell::rarity, random);
        if (lowest == null || highest == null || random.nextDouble() >= AT_AN_EXTREME) {
            return rare;
        }
        Cell extreme = WeightedChoice.of(List.of(lowest, highest), Cell::rarity, random);
        // Of a number with more values than cells, those in the middle are rare only by chance.
        boolean deserves = extreme.visits <= FAR_COMMONER * rare.visits || cells.size() >= MOST_NUMBERS;
        return deserves && extreme.soonest != null ? extreme : rare;
    }

    private @Nullable Cell open(double value, boolean room) {
        boolean isLowest = isNumber && (lowest == null || value < lowest.value);
        boolean isHighest = isNumber && (highest == null || value > highest.value);
        if (!room && !isLowest && !isHighest) {
            return null;
        }
        Cell passed = isLowest ? lowest : highest;
        if (!room && passed != null && lowest != highest) {
            cells.remove(passed.value);
        }
        Cell cell = new Cell(this, value);
        cells.put(value, cell);
        lowest = isLowest ? cell : lowest;
        highest = isHighest ? cell : highest;
        return cell;
    }
}

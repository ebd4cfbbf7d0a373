package dev.replicheck.testkit.internal.search;

import static java.util.Objects.requireNonNull;

import dev.replicheck.testkit.internal.explore.RouteStep;
import dev.replicheck.testkit.internal.run.Gauge;
import dev.replicheck.testkit.internal.run.Gauge.Family;
import dev.replicheck.testkit.internal.run.Weighted;
import dev.replicheck.testkit.internal.search.Cells.Cell;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** All that a guided search has reached, in bounded memory, and the choice of where to go on from. */
final class Corpus {
    private static final int MOST_GAUGES_IN_FAMILY = 1_000;
    private static final int MOST_CELLS_IN_FAMILY = 16_000;

    /** The steps that are kept after a trim. As many again are taken in before the next. */
    private static final int MOST_STEPS = 100_000;

    private final Map<Family, Map<String, Cells>> families = new EnumMap<>(Family.class);
    private long stepsSinceTrim;

    void add(List<Gauge> gauges, Cells.Arrival run) {
        Map<Family, Boolean> hasRoom = new EnumMap<>(Family.class);
        for (Gauge gauge : gauges) {
            Map<String, Cells> family = families.computeIfAbsent(gauge.family(), it -> new LinkedHashMap<>());
            boolean room = hasRoom.computeIfAbsent(
                    gauge.family(),
                    it -> family.values().stream()
                                    .mapToInt(cells -> cells.all().size())
                                    .sum()
                            < MOST_CELLS_IN_FAMILY);
            Cells cells = family.size() < MOST_GAUGES_IN_FAMILY
                    ? family.computeIfAbsent(gauge.name(), it -> new Cells(gauge.isNumber()))
                    : family.get(gauge.name());
            if (cells != null) {
                cells.add(gauge, run, room);
            }
        }
        stepsSinceTrim += run.steps().size();
        if (stepsSinceTrim > MOST_STEPS) {
            trim();
        }
    }

    /** A cell to go on from, or null if no run has shown any. */
    @Nullable
    Cell choose(RandomGenerator random) {
        List<Family> left = new ArrayList<>(families.keySet());
        while (!left.isEmpty()) {
            Family family = Weighted.choice(left, Corpus::share, random);
            Cells cells = Weighted.choice(
                    List.copyOf(requireNonNull(families.get(family)).values()), Cells::promise, random);
            if (cells.promise() > 0) {
                return cells.choose(random);
            }
            left.remove(family);
        }
        return null;
    }

    /** Ways to the rarest cells, one from each of at most so many runs. */
    List<Visit> best(int most) {
        IdentityHashMap<List<RouteStep>, Integer> positions = new IdentityHashMap<>();
        List<Visit> best = new ArrayList<>();
        for (Cell cell : byWorth()) {
            Visit visit = cell.soonest;
            Integer position = visit == null ? null : positions.get(visit.run());
            if (visit != null && position == null && best.size() < most) {
                positions.put(visit.run(), best.size());
                best.add(visit);
            } else if (visit != null
                    && position != null
                    && best.get(position).place().isBefore(visit.place())) {
                best.set(position, visit);
            }
        }
        return best;
    }

    /** Shares are fixed, so that a family that is all noise can cost only its own. */
    private static double share(Family family) {
        return switch (family) {
            case NAMED, STATE -> 6;
            case JOINT -> 2;
            case EVENTS -> 1;
        };
    }

    /** The rarest cell of each gauge, then the next of each, and so on. */
    private List<Cell> byWorth() {
        record Ranked(Cell cell, int rank) {}
        List<Ranked> ranked = new ArrayList<>();
        for (Map<String, Cells> family : families.values()) {
            for (Cells cells : family.values()) {
                List<Cell> rarestFirst = new ArrayList<>(cells.all());
                rarestFirst.sort(Comparator.comparingLong(cell -> cell.visits));
                for (int rank = 0; rank < rarestFirst.size(); rank++) {
                    ranked.add(new Ranked(rarestFirst.get(rank), rank));
                }
            }
        }
        return ranked.stream()
                .sorted(Comparator.comparingInt(Ranked::rank))
                .map(Ranked::cell)
                .toList();
    }

    /** Gives up the ways to the commonest cells. They stay known, so they do not come back as news. */
    private void trim() {
        stepsSinceTrim = 0;
        Set<List<RouteStep>> kept = Collections.newSetFromMap(new IdentityHashMap<>());
        long steps = 0;
        for (Cell cell : byWorth()) {
            for (Visit visit : new Visit[] {cell.soonest, cell.newest}) {
                steps += visit != null && steps < MOST_STEPS && kept.add(visit.run())
                        ? visit.run().size()
                        : 0;
            }
            cell.soonest = cell.soonest != null && kept.contains(cell.soonest.run()) ? cell.soonest : null;
            cell.newest = cell.newest != null && kept.contains(cell.newest.run()) ? cell.newest : null;
        }
    }
}

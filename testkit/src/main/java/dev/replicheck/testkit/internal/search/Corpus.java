package dev.replicheck.testkit.internal.search;

import dev.replicheck.testkit.internal.explore.RouteStep;
import dev.replicheck.testkit.internal.run.Gauge;
import dev.replicheck.testkit.internal.run.Gauge.Family;
import dev.replicheck.testkit.internal.run.WeightedChoice;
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

/**
 * All that a guided search has reached, in bounded memory, and the choice of where to go on from.
 *
 * <p>It is a tree: families, topics, gauges, cells. A choice is made from the gauges up. Each group draws one of its
 * members, with a chance that falls with the square of its cost, and passes it up at the cost of its cheapest member.
 */
final class Corpus {
    private static final int MOST_GAUGES_IN_FAMILY = 1_000;
    private static final int MOST_CELLS_IN_FAMILY = 16_000;

    /** The steps that are kept after a trim. As many again are taken in before the next. */
    private static final int MOST_STEPS = 100_000;

    /** The gauges of one topic, by name. */
    private static final class TopicCells {
        final Map<String, Cells> gauges = new LinkedHashMap<>();
        final WastedRuns wasted = new WastedRuns();

        int size() {
            return gauges.values().stream().mapToInt(it -> it.all().size()).sum();
        }
    }

    /** The topics of one family, by name. */
    private static final class FamilyCells {
        final Map<String, TopicCells> topics = new LinkedHashMap<>();
        final List<Cells> gauges = new ArrayList<>();
        int cells;
    }

    /** A gauge, and the cost of the best among those that it was chosen from. */
    private record Choice(TopicCells topic, Cells gauge, double cost) {
        Choice costing(double other) {
            return new Choice(topic, gauge, other);
        }
    }

    private final Map<Family, FamilyCells> families = new EnumMap<>(Family.class);
    private long stepsSinceTrim;

    void add(List<Gauge> gauges, Cells.Arrival run) {
        Map<TopicCells, Integer> found = new LinkedHashMap<>();
        for (Gauge gauge : gauges) {
            FamilyCells family = families.computeIfAbsent(gauge.topic().family(), it -> new FamilyCells());
            TopicCells topic = family.topics.getOrDefault(gauge.topic().name(), new TopicCells());
            Cells cells = topic.gauges.get(gauge.name());
            if (cells == null && family.gauges.size() < MOST_GAUGES_IN_FAMILY) {
                cells = new Cells(gauge.isNumber());
                family.gauges.add(cells);
                family.topics.put(gauge.topic().name(), topic);
                topic.gauges.put(gauge.name(), cells);
            }
            if (cells != null) {
                int before = cells.all().size();
                found.merge(topic, cells.add(gauge, run, family.cells < MOST_CELLS_IN_FAMILY), Integer::sum);
                family.cells += cells.all().size() - before;
            }
        }
        Cell from = run.from();
        found.forEach((topic, count) ->
                topic.wasted.found(count, topic.size(), from != null && topic.gauges.containsValue(from.gauge)));
        stepsSinceTrim += run.steps().size();
        if (stepsSinceTrim > MOST_STEPS) {
            trim();
        }
    }

    /** A cell to go on from, or null if no run has shown any. */
    @Nullable
    Cell choose(RandomGenerator random) {
        List<Choice> byFamily = new ArrayList<>();
        families.forEach((kind, family) -> {
            List<Choice> byTopic = new ArrayList<>();
            for (TopicCells topic : family.topics.values()) {
                Choice choice = oneOf(
                        topic.gauges.values().stream()
                                .map(it -> new Choice(topic, it, it.cost()))
                                .toList(),
                        random);
                byTopic.add(choice.costing(choice.cost() + topic.wasted.runs()));
            }
            Choice choice = oneOf(byTopic, random);
            // The root keeps a family that is all noise from taking much more than its share.
            byFamily.add(choice.costing(Math.sqrt(choice.cost() / share(kind))));
        });
        Choice choice = byFamily.isEmpty() ? null : oneOf(byFamily, random);
        if (choice == null || Double.isInfinite(choice.cost())) {
            return null;
        }
        choice.topic().wasted.spend();
        return choice.gauge().choose(random);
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

    /** A group gains by its best member, and not by having many. */
    private static Choice oneOf(List<Choice> group, RandomGenerator random) {
        double least = group.stream().mapToDouble(Choice::cost).min().orElseThrow();
        return WeightedChoice.of(group, it -> 1 / it.cost() / it.cost(), random).costing(least);
    }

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
        for (FamilyCells family : families.values()) {
            for (Cells cells : family.gauges) {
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

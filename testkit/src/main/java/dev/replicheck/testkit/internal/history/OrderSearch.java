package dev.replicheck.testkit.internal.history;

import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;

import dev.replicheck.testkit.internal.history.StateGraph.Edge;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Looks for an order of one key's operations in which the model gives every recorded answer.
 *
 * <p>As Wing and Gong do, it builds orders from the front. The history's returns are its <i>levels</i>. At each, any
 * operation under way may be placed next if the model gives its answer, and the level is passed once the operation that
 * returns there has its place. An order that passes the last level proves the history valid. If there is none, the
 * deepest level that was reached is where the history goes wrong.
 *
 * <p>As Lowe does, it remembers where it has been. The future of an order depends only on its level, the model's state
 * and which operations under way are placed, so orders that agree in those are one. Three more things keep it small:
 *
 * <ul>
 *   <li>An operation that fits and leaves the state alone, as a read does, causes no branch. It is marked as
 *       <i>excused</i>: it could have gone here, so its level may be passed. It can still be placed later, as a write of
 *       the value that was already there may have to be.
 *   <li>An unknown outcome has no level, and is a move to spend at most once, at any level after its call. Equal ones
 *       are spent oldest first, and none is spent for no change. An order is dropped if another at the same place has
 *       spent no more and excused no less, so what nobody saw leaves no trace.
 *   <li>The orders that spent least are tried first, as {@link LevelQueues} hands them out.
 * </ul>
 */
final class OrderSearch<O> {
    private static final int BYTES_OF_AN_ORDER = 140;
    private static final int BYTES_OF_A_LEVEL = 160;

    /** An operation that returned. Its slot is its bit in an order's sets, which another gets after its return. */
    private record Returned<O>(HistoryEntry<O> entry, int operation, int slot) {}

    /** An operation with an unknown outcome, and the index of the last equal one before it, or -1. */
    private record Unknown(int operation, int twin) {}

    /** A return, the operations under way just before it, and how many unknown ones have been called by then. */
    private record Level<O>(Returned<O> due, List<Returned<O>> open, int unknowns) {}

    /** {@code told} is the answer that the operation in question got, if there is one and it has been placed. */
    private record Place(
            int level, int state, Bits placed, @Nullable Content told) {
        static final Place START = new Place(0, StateGraph.INITIAL, Bits.NONE, null);

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Place it
                    && level == it.level
                    && state == it.state
                    && placed.equals(it.placed)
                    && Objects.equals(told, it.told);
        }

        /** A record's own would make neighbouring levels and states collide. */
        @Override
        public int hashCode() {
            return (level * 0x9e3779b1 + state) * 0x85ebca6b + placed.hashCode() + Objects.hashCode(told);
        }
    }

    /** The front of an order, as far as it bears on the rest. */
    private static final class Order {
        static final Comparator<Order> CHEAPEST_FIRST =
                comparingInt((Order it) -> it.cost).thenComparingLong(it -> it.number);

        final Place place;
        final Bits excused;
        final Bits spent;
        final long number;
        int cost;
        boolean triedReturned;
        boolean outdone;

        /** The next order at the same place. None of them outdoes another. */
        @Nullable
        Order rival;

        Order(Place place, Bits excused, Bits spent, long number) {
            this.place = place;
            this.excused = excused;
            this.spent = spent;
            this.number = number;
            cost = spent.count();
        }

        boolean outdoes(Order other) {
            return other.spent.hasAll(spent) && excused.hasAll(other.excused);
        }
    }

    private final StateGraph<?, O> graph;
    private final StepBudget budget;
    private final List<Level<O>> levels = new ArrayList<>();
    private final List<Unknown> unknowns = new ArrayList<>();
    private final Map<Place, Order> seen = new HashMap<>();
    private final LevelQueues<Order> queues = new LevelQueues<>(Order.CHEAPEST_FIRST);
    private final Set<Content> toldAtTheEnd = new LinkedHashSet<>();
    private @Nullable HistoryEntry<O> inQuestion;
    private long orders;
    private int deepest;

    /** The entries are in the order of their calls. A search is asked one question, and may throw {@link StepBudget.Spent}. */
    OrderSearch(StateGraph<?, O> graph, List<HistoryEntry<O>> entries, StepBudget budget) {
        this.graph = graph;
        this.budget = budget;
        layOut(entries);
    }

    /** The return that no order gets past, or nothing if the history is valid. */
    Optional<HistoryEntry<O>> deadEnd() {
        searchUntil(() -> deepest == levels.size());
        return deepest == levels.size()
                ? Optional.empty()
                : Optional.of(levels.get(deepest).due().entry());
    }

    /** Every answer to this entry, in place of its own, with which the history would be valid. */
    List<Answer> answersAllowedFor(HistoryEntry<O> entry) {
        inQuestion = entry;
        searchUntil(() -> false);
        return toldAtTheEnd.stream()
                .map(graph::inFull)
                .sorted(comparingInt((Answer it) -> it.text().length()).thenComparing(Answer::text))
                .toList();
    }

    private void searchUntil(BooleanSupplier done) {
        reach(Place.START, Bits.NONE, Bits.NONE, true);
        for (Order order = queues.next(); order != null && !done.getAsBoolean(); order = queues.next()) {
            if (!order.outdone) {
                extend(order);
            }
        }
    }

    private void layOut(List<HistoryEntry<O>> entries) {
        Queue<Returned<O>> open =
                new PriorityQueue<>(comparingLong(it -> it.entry().returned()));
        BitSet slots = new BitSet();
        Map<Integer, Integer> lastUnknown = new HashMap<>();
        for (HistoryEntry<O> entry : entries) {
            addLevelsBefore(entry.called(), open, slots);
            int operation = graph.numberOf(entry.operation());
            if (entry.isUnknown()) {
                unknowns.add(new Unknown(operation, lastUnknown.getOrDefault(operation, -1)));
                lastUnknown.put(operation, unknowns.size() - 1);
            } else {
                int slot = slots.nextClearBit(0);
                slots.set(slot);
                open.add(new Returned<>(entry, operation, slot));
            }
        }
        addLevelsBefore(HistoryEntry.NEVER, open, slots);
    }

    private void addLevelsBefore(long position, Queue<Returned<O>> open, BitSet slots) {
        while (!open.isEmpty() && open.element().entry().returned() < position) {
            budget.keep(BYTES_OF_A_LEVEL + 4L * open.size());
            levels.add(new Level<>(open.element(), List.copyOf(open), unknowns.size()));
            slots.clear(open.remove().slot());
        }
    }

    /** An order has two turns: one for the operations that returned, and a later one for the unknown outcomes. */
    private void extend(Order order) {
        if (order.triedReturned) {
            spendUnknowns(order);
            return;
        }
        placeReturned(order);
        if (levels.get(order.place.level()).unknowns() > order.cost) {
            order.triedReturned = true;
            order.cost++;
            queues.add(order.place.level(), order);
        }
    }

    private void placeReturned(Order order) {
        Place from = order.place;
        for (Returned<O> next : levels.get(from.level()).open()) {
            if (!from.placed().has(next.slot())) {
                Edge edge = graph.follow(from.state(), next.operation());
                boolean asked = isInQuestion(next);
                if (asked || (edge.state() != from.state() && next.entry().accepts(edge.answer()))) {
                    Content told = asked ? edge.answer() : from.told();
                    Place to =
                            new Place(from.level(), edge.state(), from.placed().with(next.slot()), told);
                    reach(to, order.excused.without(next.slot()), order.spent, !isExcused(order));
                }
            }
        }
    }

    private void spendUnknowns(Order order) {
        Place from = order.place;
        for (int i = 0; i < levels.get(from.level()).unknowns(); i++) {
            budget.step();
            Unknown next = unknowns.get(i);
            if (!order.spent.has(i) && (next.twin() < 0 || order.spent.has(next.twin()))) {
                int state = graph.follow(from.state(), next.operation()).state();
                if (state != from.state()) {
                    Place to = new Place(from.level(), state, from.placed(), from.told());
                    reach(to, order.excused, order.spent.with(i), !isExcused(order));
                }
            }
        }
    }

    /**
     * Queues an order, and takes it past as many levels as it can go as it is.
     *
     * @param mayUseExcuse false if a shorter order has passed this level on the same excuse, and can do the rest later
     */
    private void reach(Place place, Bits excused, Bits spent, boolean mayUseExcuse) {
        while (place.level() < levels.size()) {
            int due = levels.get(place.level()).due().slot();
            if (!place.placed().has(due)) {
                excused = excuse(place, excused);
                if (!queueIfNew(new Order(place, excused, spent, orders++)) || !excused.has(due) || !mayUseExcuse) {
                    return;
                }
            }
            place = new Place(place.level() + 1, place.state(), place.placed().without(due), place.told());
            excused = excused.without(due);
            mayUseExcuse = true;
            deepest = Math.max(deepest, place.level());
        }
        if (place.told() != null) {
            toldAtTheEnd.add(place.told());
        }
    }

    @SuppressWarnings("ReferenceEquality") // Two entries of a file may be alike in every way.
    private boolean isInQuestion(Returned<O> operation) {
        return operation.entry() == inQuestion;
    }

    private boolean isExcused(Order order) {
        return order.excused.has(levels.get(order.place.level()).due().slot());
    }

    private Bits excuse(Place place, Bits excused) {
        for (Returned<O> open : levels.get(place.level()).open()) {
            if (!place.placed().has(open.slot()) && !excused.has(open.slot()) && !isInQuestion(open)) {
                Edge edge = graph.follow(place.state(), open.operation());
                if (edge.state() == place.state() && open.entry().accepts(edge.answer())) {
                    excused = excused.with(open.slot());
                }
            }
        }
        return excused;
    }

    private boolean queueIfNew(Order order) {
        Order first = seen.get(order.place);
        for (Order rival = first; rival != null; rival = rival.rival) {
            budget.step();
            if (rival.outdoes(order)) {
                return false;
            }
        }
        Order last = order;
        for (Order rival = first; rival != null; rival = rival.rival) {
            rival.outdone = order.outdoes(rival);
            if (!rival.outdone) {
                last.rival = rival;
                last = rival;
            }
        }
        last.rival = null;
        budget.keep(BYTES_OF_AN_ORDER + order.place.placed().bytes() + order.excused.bytes() + order.spent.bytes());
        seen.put(order.place, order);
        queues.add(order.place.level(), order);
        return true;
    }
}

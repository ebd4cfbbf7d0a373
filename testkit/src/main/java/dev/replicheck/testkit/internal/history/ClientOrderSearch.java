package dev.replicheck.testkit.internal.history;

import static java.util.Comparator.comparingInt;

import dev.replicheck.testkit.internal.history.StateGraph.Edge;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A short cut to a valid history: it tries only the orders in which each client's operations take effect as they were
 * called. An order that it finds is a proof, but finding none proves nothing.
 *
 * <p>A fault can leave a hundred operations under way or unknown, and their subsets are beyond any search. But most
 * systems keep each client's order, and then the front of an order is just a count for each client, and a state. A row
 * of unknown outcomes has mostly one fate, so the orders that take or leave whole rows go first. Each <i>gap</i>, where
 * some are left out next to one that is placed, puts an order further back.
 */
final class ClientOrderSearch<O> {
    private static final int BYTES_OF_A_FRONT = 110;

    /** {@code deadline} is the first level, or rank among the returns, of this operation and its client's later ones. */
    private record Call<O>(HistoryEntry<O> entry, int operation, int deadline) {}

    /** For each client, how many of its operations are placed or left out; and the state after those. */
    private static final class Front {
        final int[] counts;
        final int state;
        final int gaps;
        final int number;
        boolean triedWithoutGap;

        Front(int[] counts, int state, int gaps, int number) {
            this.counts = counts;
            this.state = state;
            this.gaps = gaps;
            this.number = number;
        }

        int cost() {
            return triedWithoutGap ? gaps + 1 : gaps;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Front it && state == it.state && Arrays.equals(counts, it.counts);
        }

        @Override
        public int hashCode() {
            return Arrays.hashCode(counts) * 0x9e3779b1 + state;
        }
    }

    private final StateGraph<?, O> graph;
    private final StepBudget budget;
    private final long[] returns;
    private final List<List<Call<O>>> clients = new ArrayList<>();
    private final Set<Front> seen = new HashSet<>();
    private final LevelQueues<Front> queues =
            new LevelQueues<>(comparingInt(Front::cost).thenComparingInt(it -> it.number));

    /** The entries are in the order of their calls. */
    ClientOrderSearch(StateGraph<?, O> graph, List<HistoryEntry<O>> entries, StepBudget budget) {
        this.graph = graph;
        this.budget = budget;
        returns = entries.stream()
                .filter(entry -> !entry.isUnknown())
                .mapToLong(HistoryEntry::returned)
                .sorted()
                .toArray();
        Map<String, List<HistoryEntry<O>>> byClient = new LinkedHashMap<>();
        entries.forEach(entry -> byClient.computeIfAbsent(entry.client(), it -> new ArrayList<>())
                .add(entry));
        byClient.values().forEach(own -> clients.add(calls(own)));
    }

    /** If every client waits for each answer, all orders are of this kind, and there is no short cut. */
    static boolean canHelpWith(List<? extends HistoryEntry<?>> entries) {
        Map<String, Long> lastReturns = new HashMap<>();
        for (HistoryEntry<?> entry : entries) {
            Long last = lastReturns.put(entry.client(), entry.returned());
            if (last != null && last > entry.called()) {
                return true;
            }
        }
        return false;
    }

    /** Whether there is such an order. It may throw {@link StepBudget.Spent}. */
    boolean findsOrder() {
        reach(new int[clients.size()], StateGraph.INITIAL, 0);
        for (Front front = queues.next(); front != null; front = queues.next()) {
            int level = levelOf(front.counts);
            if (level == returns.length) {
                return true;
            }
            for (int client = 0; client < clients.size(); client++) {
                extend(front, client, returns[level]);
            }
            if (!front.triedWithoutGap) {
                front.triedWithoutGap = true;
                queues.add(level, front);
            }
        }
        return false;
    }

    private List<Call<O>> calls(List<HistoryEntry<O>> own) {
        List<Call<O>> calls = new ArrayList<>();
        int deadline = returns.length;
        for (int i = own.size() - 1; i >= 0; i--) {
            HistoryEntry<O> entry = own.get(i);
            if (!entry.isUnknown()) {
                deadline = Math.min(deadline, Arrays.binarySearch(returns, entry.returned()));
            }
            calls.add(new Call<>(entry, graph.numberOf(entry.operation()), deadline));
        }
        Collections.reverse(calls);
        return calls;
    }

    /** Places a client's next operation, or a later one if only unknown ones are left out for it. */
    private void extend(Front front, int client, long nextReturn) {
        List<Call<O>> calls = clients.get(client);
        int next = front.counts[client];
        boolean afterUnknown = next > 0 && calls.get(next - 1).entry().isUnknown();
        boolean leftOneOut = false;
        for (int i = next; i < calls.size() && calls.get(i).entry().called() <= nextReturn; i++) {
            HistoryEntry<O> entry = calls.get(i).entry();
            Edge edge = graph.follow(front.state, calls.get(i).operation());
            if (entry.isUnknown() && edge.state() == front.state) {
                continue;
            }
            boolean gap = leftOneOut && (entry.isUnknown() || afterUnknown);
            if (gap == front.triedWithoutGap && entry.accepts(edge.answer())) {
                int[] counts = front.counts.clone();
                counts[client] = i + 1;
                reach(counts, edge.state(), front.cost());
            }
            if (!entry.isUnknown()) {
                return;
            }
            leftOneOut = true;
        }
    }

    private void reach(int[] counts, int state, int gaps) {
        Front front = new Front(counts, state, gaps, seen.size());
        if (seen.add(front)) {
            budget.keep(BYTES_OF_A_FRONT + 4L * counts.length);
            queues.add(levelOf(counts), front);
        }
    }

    /** The first return whose operation is not placed. */
    private int levelOf(int[] counts) {
        int level = returns.length;
        for (int client = 0; client < counts.length; client++) {
            budget.step();
            if (counts[client] < clients.get(client).size()) {
                level = Math.min(level, clients.get(client).get(counts[client]).deadline());
            }
        }
        return level;
    }
}

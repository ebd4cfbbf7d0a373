package dev.replicheck.testkit.internal.history;

import static java.util.Comparator.comparingLong;

import dev.replicheck.testkit.history.Model;
import dev.replicheck.testkit.internal.history.Verdict.Invalid;
import dev.replicheck.testkit.internal.history.Verdict.Undecided;
import dev.replicheck.testkit.internal.history.Verdict.Valid;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Judges a history against a model.
 *
 * <p>A history is linearizable exactly if the part of each key is (Horn and Kroening's P-compositionality), so each part
 * gets an {@link OrderSearch} of its own. One part can be far harder than another that is plainly wrong, so all get a
 * small budget before any gets the whole. Once one is invalid, the others matter only up to its culprit.
 *
 * <p>If the steps run out while looking for an earlier culprit, the one that is known stands.
 */
public final class Linearizability<O> {
    public static final long DEFAULT_STEPS = 25_000_000;

    private final Model<?, O> model;
    private final long stepLimit;

    /** The limit is for each search of each key. */
    public Linearizability(Model<?, O> model, long stepLimit) {
        this.model = model;
        this.stepLimit = stepLimit;
    }

    public Verdict<O> check(List<HistoryEntry<O>> history) {
        List<List<HistoryEntry<O>>> undecided = splitByKey(history);
        Invalid<O> first = null;
        for (long steps : new long[] {stepLimit / 16, stepLimit}) {
            List<List<HistoryEntry<O>>> parts = undecided;
            undecided = new ArrayList<>();
            for (List<HistoryEntry<O>> whole : parts) {
                List<HistoryEntry<O>> part =
                        first == null ? whole : upTo(first.culprit().returned() - 1, whole);
                Verdict<O> verdict = search(part, steps);
                if (verdict instanceof Invalid<O> invalid) {
                    first = firstCulprit(part, invalid);
                } else if (verdict instanceof Undecided) {
                    undecided.add(whole);
                }
            }
        }
        if (first != null) {
            return first;
        }
        return undecided.isEmpty() ? new Valid<>() : new Undecided<>(undecided.get(0));
    }

    private List<List<HistoryEntry<O>>> splitByKey(List<HistoryEntry<O>> history) {
        Map<Content, List<HistoryEntry<O>>> parts = new LinkedHashMap<>();
        history.stream().sorted(comparingLong(HistoryEntry::called)).forEach(entry -> parts.computeIfAbsent(
                        Content.of(model.key(entry.operation())), key -> new ArrayList<>())
                .add(entry));
        return new ArrayList<>(parts.values());
    }

    /**
     * A search holds operations under way to answers that they gave only later, so it can stop at a right answer because
     * of a wrong one to come. The true culprit ends the shortest invalid beginning of the history, which halving finds.
     */
    private Invalid<O> firstCulprit(List<HistoryEntry<O>> part, Invalid<O> found) {
        long stop = found.culprit().returned();
        long[] returns = part.stream()
                .filter(entry -> !entry.isUnknown() && entry.returned() >= stop)
                .mapToLong(HistoryEntry::returned)
                .sorted()
                .toArray();
        Invalid<O> first = found;
        int low = 0;
        int high = returns.length;
        // Most often the search stopped at the right one, so that is tried first.
        for (int tried = 0; low < high; tried = (low + high) / 2) {
            Verdict<O> verdict = search(upTo(returns[tried], part), stepLimit);
            if (verdict instanceof Invalid<O> invalid) {
                first = invalid;
                high = tried;
            } else if (verdict instanceof Valid) {
                low = tried + 1;
            } else {
                break;
            }
        }
        return first;
    }

    private List<HistoryEntry<O>> upTo(long position, List<HistoryEntry<O>> part) {
        return part.stream()
                .filter(entry -> entry.called() <= position)
                .map(entry -> entry.asOf(position))
                .toList();
    }

    private Verdict<O> search(List<HistoryEntry<O>> part, long steps) {
        StepBudget budget = new StepBudget(steps);
        try {
            return new OrderSearch<>(new StateGraph<>(model, budget), part, budget).run();
        } catch (StepBudget.Spent e) {
            return new Undecided<>(part);
        }
    }
}

package dev.replicheck.testkit.internal.history;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

import dev.replicheck.testkit.history.Model;
import dev.replicheck.testkit.internal.history.HistoryVerdict.Invalid;
import dev.replicheck.testkit.internal.history.HistoryVerdict.Undecided;
import dev.replicheck.testkit.internal.history.HistoryVerdict.Valid;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Judges a history against a model.
 *
 * <p>A history is linearizable exactly if the part of each key is (Horn and Kroening's P-compositionality), so each part
 * is searched by itself: by {@link ClientOrderSearch}, and if that finds no order, by {@link OrderSearch}.
 * One part can be far harder than another that is plainly wrong, so all get a
 * small budget before any gets the whole. Once one is invalid, the others matter only up to its culprit.
 *
 * <p>If the steps run out while looking for a better culprit, the verdict and the one that is known stand.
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

    public HistoryVerdict<O> check(List<HistoryEntry<O>> history) {
        List<List<HistoryEntry<O>>> undecided = splitByKey(history);
        HistoryEntry<O> culprit = null;
        List<HistoryEntry<O>> invalid = List.of();
        for (long steps : new long[] {stepLimit / 64, stepLimit}) {
            List<List<HistoryEntry<O>>> parts = undecided;
            undecided = new ArrayList<>();
            for (List<HistoryEntry<O>> whole : parts) {
                List<HistoryEntry<O>> part = culprit == null ? whole : upTo(culprit.returned() - 1, whole);
                try {
                    Optional<HistoryEntry<O>> deadEnd = deadEnd(part, steps);
                    if (deadEnd.isPresent()) {
                        culprit = firstCulprit(part, deadEnd.get());
                        invalid = part;
                    }
                } catch (StepBudget.Spent e) {
                    undecided.add(whole);
                }
            }
        }
        if (culprit != null) {
            return new Invalid<>(culprit, allowedFor(culprit, invalid));
        }
        return undecided.isEmpty() ? new Valid<>() : new Undecided<>(undecided.get(0));
    }

    private List<List<HistoryEntry<O>>> splitByKey(List<HistoryEntry<O>> history) {
        Map<Content, List<HistoryEntry<O>>> parts = new LinkedHashMap<>();
        history.stream()
                .sorted(comparingLong(HistoryEntry::called))
                .forEach(entry -> parts.computeIfAbsent(
                                Content.of(model.key(entry.operation())), key -> new ArrayList<>())
                        .add(entry));
        return new ArrayList<>(parts.values());
    }

    /**
     * A search holds operations under way to answers that they gave only later, so it can stop at a right answer because
     * of a wrong one to come. The true culprit ends the shortest invalid beginning of the history, which halving finds.
     */
    private HistoryEntry<O> firstCulprit(List<HistoryEntry<O>> part, HistoryEntry<O> deadEnd) {
        List<HistoryEntry<O>> suspects = part.stream()
                .filter(entry -> entry.answer() != null && entry.returned() >= deadEnd.returned())
                .sorted(comparingLong(HistoryEntry::returned))
                .toList();
        int low = 0;
        int high = suspects.size() - 1;
        try {
            // Most often the search stopped at the right one, so that is tried first.
            for (int tried = 0; low < high; tried = (low + high) / 2) {
                if (deadEnd(upTo(suspects.get(tried).returned(), part), stepLimit)
                        .isPresent()) {
                    high = tried;
                } else {
                    low = tried + 1;
                }
            }
            return suspects.get(low);
        } catch (StepBudget.Spent e) {
            return deadEnd;
        }
    }

    private List<Answer> allowedFor(HistoryEntry<O> culprit, List<HistoryEntry<O>> part) {
        try {
            List<Answer> allowed =
                    search(upTo(culprit.returned(), part), stepLimit).answersAllowedFor(culprit);
            // Its own answer is among them only if the true culprit was not found.
            Content given = requireNonNull(culprit.answer()).content();
            return allowed.stream().map(Answer::content).anyMatch(given::equals) ? List.of() : allowed;
        } catch (StepBudget.Spent e) {
            return List.of();
        }
    }

    private List<HistoryEntry<O>> upTo(long position, List<HistoryEntry<O>> part) {
        return part.stream()
                .filter(entry -> entry.called() <= position)
                .map(entry -> entry.asOf(position))
                .toList();
    }

    private Optional<HistoryEntry<O>> deadEnd(List<HistoryEntry<O>> part, long steps) {
        // Either search may end at once where the other never would, so they take turns with growing budgets.
        for (long share = 64; ; share /= 8) {
            try {
                return isValidInClientOrder(part, steps / share)
                        ? Optional.empty()
                        : search(part, steps / share).deadEnd();
            } catch (StepBudget.Spent e) {
                if (share == 1) {
                    throw e;
                }
            }
        }
    }

    private boolean isValidInClientOrder(List<HistoryEntry<O>> part, long steps) {
        StepBudget budget = new StepBudget(steps);
        try {
            return ClientOrderSearch.canHelpWith(part)
                    && new ClientOrderSearch<>(new StateGraph<>(model, budget), part, budget).findsOrder();
        } catch (StepBudget.Spent e) {
            return false;
        }
    }

    private OrderSearch<O> search(List<HistoryEntry<O>> part, long steps) {
        StepBudget budget = new StepBudget(steps);
        return new OrderSearch<>(new StateGraph<>(model, budget), part, budget);
    }
}

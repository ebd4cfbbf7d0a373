package dev.replicheck.testkit.internal.history;

import static java.util.Objects.requireNonNull;

import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.recording.RecordedHistory.Bar;
import dev.replicheck.testkit.internal.recording.RecordedHistory.End;
import dev.replicheck.testkit.internal.recording.RecordedHistory.Point;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says why a history did not pass. */
final class VerdictText {
    private static final int MOST_ANSWERS = 6;
    private static final int MOST_ROWS = 12;

    private VerdictText() {}

    /** The answers that would have done, as in {@code 1 or 2}. One that reads like the wrong one shows its type. */
    static String allowed(HistoryVerdict.Invalid<?> invalid) {
        if (invalid.allowed().isEmpty()) {
            return "other answers (a higher History.stepLimit() would list them)";
        }
        Answer given = requireNonNull(invalid.culprit().answer());
        String some = invalid.allowed().stream()
                .limit(MOST_ANSWERS)
                .map(it -> it.text().equals(given.text()) ? it.text() + difference(it, given) : it.text())
                .collect(Collectors.joining(" or "));
        int more = invalid.allowed().size() - MOST_ANSWERS;
        return more > 0 ? String.format(Locale.ROOT, "%s, or %,d more", some, more) : some;
    }

    /** Names the culprit, and lists the last operations of its key that were called before it returned. */
    static String of(Bar culprit, String allowed, List<Bar> sameKey) {
        Point returned = requireNonNull(culprit.returned());
        List<Bar> before = sameKey.stream()
                .filter(bar -> bar.called().position() < returned.position())
                .toList();
        int firstShown = before.size() - MOST_ROWS;
        List<Bar> shown = before.stream()
                .filter(bar -> bar.culprit()
                        || firstShown <= 0
                        || bar.called().position()
                                >= before.get(firstShown).called().position())
                .toList();
        StringBuilder text =
                new StringBuilder("not linearizable. " + culprit.client() + "'s " + culprit.text() + " was answered "
                        + culprit.answer() + " at " + Times.instant(returned.time()) + ", where the model allows only "
                        + allowed + ".\nNo order of the operations so far explains that answer");
        text.append(culprit.key() == null ? "" : ", for the key " + culprit.key());
        text.append(shown.size() < before.size() ? ". The last " + shown.size() + " of " + before.size() + ":" : ":");
        int clientWidth =
                shown.stream().mapToInt(bar -> bar.client().length()).max().orElseThrow();
        int textWidth =
                shown.stream().mapToInt(bar -> bar.text().length()).max().orElseThrow();
        String row = "\n  %s %9s to %-9s  %-" + Math.max(1, clientWidth) + "s  %-" + Math.max(1, textWidth) + "s  %s";
        for (Bar bar : shown) {
            Point end = bar.returned();
            text.append(String.format(
                    Locale.ROOT,
                    row,
                    bar.culprit() ? ">" : " ",
                    Times.instant(bar.called().time()),
                    end == null ? "?" : Times.instant(end.time()),
                    bar.client(),
                    bar.text(),
                    ending(bar.end(), bar.answer())));
        }
        return text.toString();
    }

    static String of(HistoryVerdict.Undecided<?> undecided, @Nullable Object key, long stepLimit) {
        return String.format(
                Locale.ROOT,
                "undecided. %,d steps were not enough to check %,d operations%s, of which %,d have unknown outcomes. That is not"
                        + " a pass.\nThe work grows with the operations that overlap or are unknown. %s, explore for"
                        + " less time or at a slower pace, read more often, or raise History.stepLimit().",
                stepLimit,
                undecided.entries().size(),
                key == null ? "" : " on the key " + Content.text(key),
                undecided.entries().stream().filter(HistoryEntry::isUnknown).count(),
                key == null ? "Split the model by key" : "Spread them over more keys");
    }

    static String ending(End end, @Nullable String answer) {
        return switch (end) {
            case ANSWERED -> answer == null ? "done" : "answered " + answer;
            case NO_EFFECT -> "refused";
            case UNKNOWN -> "unknown";
        };
    }

    private static String difference(Answer allowed, Answer given) {
        return allowed.type().equals(given.type())
                ? " (which prints the same, but is not equal)"
                : " (a " + allowed.type() + ", not a " + given.type() + ")";
    }
}

package dev.replicheck.testkit.internal.report;

import static dev.replicheck.runtime.internal.document.ErrorText.cut;
import static dev.replicheck.testkit.internal.report.NondeterminismScan.LikelyCause.CLOCK;
import static dev.replicheck.testkit.internal.report.NondeterminismScan.LikelyCause.HASH_ORDER;
import static dev.replicheck.testkit.internal.report.NondeterminismScan.LikelyCause.RANDOM;
import static dev.replicheck.testkit.internal.report.NondeterminismScan.LikelyCause.STATIC_STATE;
import static java.util.Objects.requireNonNull;

import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.plan.Seeds;
import dev.replicheck.testkit.internal.recording.Transcript;
import dev.replicheck.testkit.internal.recording.Transcript.Line;
import dev.replicheck.testkit.internal.report.NondeterminismScan.LikelyCause;
import dev.replicheck.testkit.internal.run.Failure;
import dev.replicheck.testkit.internal.run.Settings;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Shows where two recorded runs of one plan part, and what probably parted them. */
public final class NondeterminismReport {
    private static final Pattern NUMBER = Pattern.compile("\\b\\d{1,18}\\b");
    private static final int WIDTH = 140;
    private static final int MOST_SUSPECTS = 5;
    private static final long LARGEST_COUNTER = 1_000_000;

    private NondeterminismReport() {}

    /** {@code seen} is how a run of the seed failed, if one did. */
    public static String of(TestId test, Settings settings, Outcome first, Outcome second, @Nullable Failure seen) {
        long seed = first.spec().plan().seed();
        Transcript.Difference parting = transcriptOf(first).firstDifference(transcriptOf(second));
        StringBuilder text = new StringBuilder(
                "The test is not deterministic: two runs of seed " + Seeds.format(seed) + " differ.\n\n");
        if (seen != null) {
            text.append("One run failed, but that does not repeat:\n")
                    .append(seen.message().indent(2))
                    .append('\n');
        }
        List<LikelyCause> likely;
        if (parting != null) {
            text.append(sideBySide(
                    parting.index(),
                    parting.before(),
                    parting.left().get(0),
                    parting.right().get(0)));
            likely = likelyCauses(parting.left(), parting.right());
        } else if (first.agreesWith(second)) {
            text.append(
                    "Two more runs agreed, so the event is not known. Something happens only the first time, or rarely.\n");
            likely = List.of(STATIC_STATE, HASH_ORDER, RANDOM, CLOCK);
        } else {
            text.append("Their traces read the same, so the difference lies in a value that no event shows.\n");
            likely = List.of(RANDOM, CLOCK, STATIC_STATE, HASH_ORDER);
        }
        Map<LikelyCause, Set<String>> suspects = NondeterminismScan.reachedFrom(test.type());
        LikelyCause cause =
                likely.stream().filter(suspects::containsKey).findFirst().orElse(likely.get(0));
        text.append("\nLikely cause: ")
                .append(cause.text)
                .append(". ")
                .append(cause.fix)
                .append('\n');
        suspects.getOrDefault(cause, Set.of()).stream()
                .limit(MOST_SUSPECTS)
                .forEach(it -> text.append("  " + it + "\n"));
        return text + "\n" + FailureReport.howToRepeat(test, settings, first.spec());
    }

    private static Transcript transcriptOf(Outcome outcome) {
        return requireNonNull(requireNonNull(outcome.recording()).transcript());
    }

    private static String sideBySide(long index, @Nullable Line before, Line left, Line right) {
        String a = left.toString();
        String b = right.toString();
        int column = Arrays.mismatch(a.toCharArray(), b.toCharArray());
        int from = Math.max(0, column - WIDTH * 3 / 4);
        String where = left.host().equals(right.host()) ? left.host() : left.host() + " or " + right.host();
        return "They part at event " + (index + 1) + ", on " + where + ":\n"
                + (before == null ? "" : "  before  " + cut(before.toString(), WIDTH) + "\n")
                + "  run 1   " + cut(a.substring(from), WIDTH) + "\n"
                + "  run 2   " + cut(b.substring(from), WIDTH) + "\n"
                + " ".repeat(10 + column - from) + "^\n";
    }

    /** The causes in the order in which they fit the way that the two runs go on from their first difference. */
    private static List<LikelyCause> likelyCauses(List<Line> left, List<Line> right) {
        Line a = left.get(0);
        Line b = right.get(0);
        if (a.time() == b.time() && Arrays.equals(lettersOfInstant(left), lettersOfInstant(right))) {
            return List.of(HASH_ORDER, RANDOM, STATIC_STATE, CLOCK);
        }
        Matcher first = NUMBER.matcher(a.text());
        Matcher second = NUMBER.matcher(b.text());
        while (first.find() && second.find()) {
            long earlier = Long.parseLong(first.group());
            long later = Long.parseLong(second.group());
            if (later > earlier && later < LARGEST_COUNTER) {
                return List.of(STATIC_STATE, RANDOM, CLOCK, HASH_ORDER);
            }
            if (later > earlier && later - earlier < earlier / 10) {
                return List.of(CLOCK, RANDOM, STATIC_STATE, HASH_ORDER);
            }
            if (later != earlier) {
                break;
            }
        }
        return List.of(RANDOM, CLOCK, STATIC_STATE, HASH_ORDER);
    }

    /** The same for two runs that did the same things at that instant in another order. */
    private static int[] lettersOfInstant(List<Line> events) {
        long time = events.get(0).time();
        return events.stream()
                .takeWhile(it -> it.time() == time)
                .flatMapToInt(it -> it.text().chars())
                .sorted()
                .toArray();
    }
}

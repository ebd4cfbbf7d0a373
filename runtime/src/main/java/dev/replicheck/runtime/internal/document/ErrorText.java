package dev.replicheck.runtime.internal.document;

import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;

/** Words the parts of an error that quote a user's text. */
public final class ErrorText {
    private static final int MAX_LISTED = 12;
    private static final int MAX_QUOTED = 80;
    private static final int MAX_TYPOS = 8;

    private ErrorText() {}

    /** Says that {@code name} is no known {@code kind}, with the nearest known name or else the first few. */
    public static String unknown(String kind, String name, Collection<String> known) {
        String nearest = null;
        char[] wanted = name.toLowerCase(Locale.ROOT).toCharArray();
        int least = Math.min(name.length(), Math.min(Math.max(2, name.length() / 3), MAX_TYPOS) + 1);
        for (String candidate : known) {
            if (Math.abs(candidate.length() - name.length()) < least) {
                int distance =
                        distance(wanted, candidate.toLowerCase(Locale.ROOT).toCharArray(), least);
                if (distance < least) {
                    least = distance;
                    nearest = candidate;
                }
            }
        }
        String start = "unknown " + kind + " ";
        if (nearest != null) {
            // Long names are quoted from just before they differ.
            int same = Arrays.mismatch(name.toCharArray(), nearest.toCharArray());
            int from = name.length() > MAX_QUOTED ? Math.max(0, same - MAX_QUOTED / 2) : 0;
            String cut = from > 0 ? "..." : "";
            return start + quote(cut + name.substring(from)) + "; did you mean " + quote(cut + nearest.substring(from))
                    + "?";
        }
        if (known.isEmpty()) {
            return start + quote(name) + "; there are none";
        }
        return start + quote(name) + "; expected one of "
                + known.stream()
                        .limit(MAX_LISTED)
                        .map(it -> cut(it, MAX_QUOTED))
                        .collect(Collectors.joining(", "))
                + (known.size() > MAX_LISTED ? ", ..." : "");
    }

    /** Quotes a user's text, cut to fit in a message. */
    public static String quote(String text) {
        return "'" + cut(text, MAX_QUOTED) + "'";
    }

    /** Returns at most so many characters, and dots if there were more. */
    public static String cut(String text, int most) {
        return text.length() > most ? text.substring(0, most) + "..." : text;
    }

    /**
     * Counts the insertions, deletions and replacements that turn one into the other, up to {@code limit}. For each count
     * it keeps how far along each diagonal of the usual table that many edits reach, so the time is linear in the length.
     */
    private static int distance(char[] from, char[] to, int limit) {
        int[] reach = new int[2 * limit + 1];
        Arrays.fill(reach, Integer.MIN_VALUE);
        reach[limit] = -1;
        for (int edits = 0; edits < limit; edits++) {
            int[] before = reach.clone();
            for (int shift = Math.max(-edits, -from.length); shift <= Math.min(edits, to.length); shift++) {
                int at = limit + shift;
                int row = Math.max(before[at - 1], Math.max(before[at], before[at + 1]) + 1);
                row = Math.min(row, Math.min(from.length, to.length - shift));
                int same = Arrays.mismatch(from, row, from.length, to, row + shift, to.length);
                if (same < 0) {
                    return edits;
                }
                reach[at] = row + same;
            }
        }
        return limit;
    }
}

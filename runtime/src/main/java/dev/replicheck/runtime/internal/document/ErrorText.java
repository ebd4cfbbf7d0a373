package dev.replicheck.runtime.internal.document;

import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Words the parts of an error that quote a user's text. */
public final class ErrorText {
    private static final int MAX_LISTED = 12;
    private static final int MAX_QUOTED = 80;

    private ErrorText() {}

    /** Says that {@code name} is no known {@code kind}, with the nearest known name or else the first few. */
    public static String unknown(String kind, String name, Collection<String> known) {
        String message = "unknown " + kind + " " + quote(name);
        String nearest = null;
        int least = Math.min(name.length(), Math.max(2, name.length() / 3) + 1);
        for (String candidate : known) {
            if (Math.abs(candidate.length() - name.length()) < least) {
                int distance = distance(name.toLowerCase(Locale.ROOT), candidate.toLowerCase(Locale.ROOT));
                if (distance < least) {
                    least = distance;
                    nearest = candidate;
                }
            }
        }
        if (nearest != null) {
            return message + "; did you mean " + quote(nearest) + "?";
        }
        if (known.isEmpty()) {
            return message + "; there are none";
        }
        return message + "; expected one of " + known.stream().limit(MAX_LISTED).collect(Collectors.joining(", "))
                + (known.size() > MAX_LISTED ? ", ..." : "");
    }

    /** Quotes a user's text, cut to fit in a message. */
    public static String quote(String text) {
        return "'" + (text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text) + "'";
    }

    /** Counts the insertions, deletions and replacements that turn one into the other. */
    private static int distance(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replace = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}

package dev.replicheck.testkit.internal.search;

import dev.replicheck.testkit.internal.report.TestId;
import org.jspecify.annotations.Nullable;

/** Follows searches for a tool. One search's calls come one at a time, but on any thread. */
public interface SearchListener {
    /** Prints, and does nothing else. */
    SearchListener CONSOLE = new SearchListener() {};

    /** A seed has run for the first time. {@code failure} is its failure's identity, or null if it passed. */
    default void seedRan(TestId test, long seed, @Nullable String failure) {}

    default void found(TestId test, Finding finding) {}

    default void finished(SearchResult result) {}

    /** Asked between runs. True ends the search, after a last run or two to report a failure already in hand. */
    default boolean wantsToStop() {
        return false;
    }

    /** Something that went wrong and fails no test. */
    default void note(String line) {
        say(line);
    }

    /** A line of progress or coverage. */
    default void say(String line) {
        System.out.println("[replicheck] " + line);
    }
}

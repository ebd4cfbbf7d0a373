package dev.replicheck.testkit.soak;

import java.util.Locale;

/**
 * The failures of one test that have one identity.
 *
 * @param test as {@code package.Class#method}
 * @param seeds how many seeds failed in this way
 * @param seed the one with the shortest plan, or nothing if no seed was involved
 * @param steps the length of that plan, or {@link #UNSHRUNK}
 * @param report what the test printed, with {@link #FOLDER} for where its files are
 */
record Cause(String test, String identity, long seeds, String seed, int steps, String report) {
    static final int UNSHRUNK = -1;
    static final String FOLDER = "<folder>";

    /** Its own folder among the results. Made only of safe characters, whatever a file of results says. */
    String folder() {
        String name = shortTestName().replaceAll("[^A-Za-z0-9_]+", "-");
        return String.format(Locale.ROOT, "%.100s-%08x", name, (test + " " + identity).hashCode());
    }

    String shortTestName() {
        return test.substring(test.lastIndexOf('.') + 1);
    }

    boolean isBetterThan(Cause other) {
        if ((steps == UNSHRUNK) != (other.steps == UNSHRUNK)) {
            return steps != UNSHRUNK;
        }
        return steps < other.steps;
    }

    /** The better of the two, standing for the seeds of both. */
    Cause plus(Cause other) {
        Cause best = other.isBetterThan(this) ? other : this;
        return new Cause(test, identity, seeds + other.seeds, best.seed, best.steps, best.report);
    }
}

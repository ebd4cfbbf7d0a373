package dev.replicheck.ci.bench;

/** One line of {@code ci/bench}. Add new ones to the list in {@link Bench}. */
interface Benchmark {
    String name();

    /** Measures. Any figures behind the ratio go to stderr. */
    double ratio() throws Exception;
}

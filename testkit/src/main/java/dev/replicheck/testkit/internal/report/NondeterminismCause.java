package dev.replicheck.testkit.internal.report;

/** A way for the world outside to get into a run, and the way to keep it out. */
enum NondeterminismCause {
    CLOCK("the wall clock", "Use the host's or node's clock and timers."),
    RANDOM("unseeded randomness", "Use the host's or node's random()."),
    HASH_ORDER(
            "iteration in identity-hash order",
            "Use a LinkedHashMap or LinkedHashSet where keys have no hashCode() of their own."),
    STATIC_STATE(
            "static state that outlives a run",
            "Keep counters and caches in an object that each run or node makes anew.");

    final String cause;
    final String fix;

    NondeterminismCause(String cause, String fix) {
        this.cause = cause;
        this.fix = fix;
    }
}

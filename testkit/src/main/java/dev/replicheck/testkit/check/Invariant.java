package dev.replicheck.testkit.check;

/** The promises that are checked in every run, unless a test turns one off. */
public enum Invariant {
    /** I1: every proxy equals some state that an authority published, and never an earlier one than before. */
    PUBLISHED_STATES("I1"),
    /** I2: after faults end, every copy comes to equal the authority. */
    CONVERGENCE("I2"),
    /** I3: replaying a copy's change events rebuilds it, with none missing, repeated or empty. */
    EVENT_REPLAY("I3"),
    /** I4: no write is accepted at an epoch after a higher one was granted, and in the end one node can write. */
    SINGLE_WRITER("I4"),
    /** I5: accepted writes survive handovers. A crash may lose only those after the last acknowledged save. */
    NO_LOST_WRITES("I5"),
    /** I6: no value changes in place without being marked dirty. */
    NO_SILENT_CHANGES("I6"),
    /** I7: no write is ignored for lack of authority. */
    NO_IGNORED_WRITES("I7"),
    /** I8: reliable RPCs run at most once and in order, and their callers are told the truth. */
    RPC_DELIVERY("I8"),
    /** I9: a client is sent the entities in its range and no others, and only the variables that it may see. */
    NEED_TO_KNOW("I9"),
    /** I10: a record holds what was written and never goes back, a restore yields it, and promised saves are made. */
    DURABLE_RECORDS("I10"),
    /** I11: no buffer, listener, timer or queue outlives its use. */
    NO_LEAKS("I11"),
    /** I12: no exception escapes game code or a pipeline. */
    NO_ESCAPED_EXCEPTIONS("I12"),
    /** I13: every hook runs when it is due, in order, and can write only where the rules say. */
    HOOK_ORDER("I13"),
    /** I14: workers hear of each player's coming and going, and a leaver's entities go too. */
    SESSIONS("I14");

    private final String id;

    Invariant(String id) {
        this.id = id;
    }

    /** The short name that the manual and {@code replicheck.ignore} use, from {@code I1} to {@code I14}. */
    public String id() {
        return id;
    }
}

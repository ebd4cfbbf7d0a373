package dev.replicheck.testkit.check;

/**
 * The promises that are checked in every run, unless a test turns one off.
 *
 * <p>The checkers' time follows what changed, and their memory does not grow with simulated time. For that they forget:
 *
 * <ul>
 *   <li>I1 keeps up to 1,024 publications of an entity; a proxy further behind is compared in full once it has caught up
 *       that far. It keeps the last 64 values of an unreliable or throttled data set.
 *   <li>I8 keeps an entity's last 4,096 RPCs from the authority, and reports a lost one only for clients. It stops
 *       counting an entity's unreliable calls at 4,096 different ones. It cannot tell calls with equal arguments apart,
 *       and does not match calls to runs once a test has used {@code sendRaw} or {@code connectRaw}. It wants
 *       an unreliable call to arrive only for a sample of those made in a calm cluster, on a simulated network.
 *   <li>I9 judges by the last 256 positions and audiences of each entity, at the versions that the gateway has.
 *   <li>I10 wants a save begun within 5 s of a write, counting only seconds in which the worker can write, and only of
 *       a worker that holds 64 entities at most. I13 wants a tick within 5 such seconds.
 *   <li>I11 allows a node, for each entity and node in the cluster, 2 rows in each table or queue and 64 each of timers,
 *       listeners and bus handlers. A gateway may also have a row for each entity that each client holds. A leak that
 *       stays below that in a short run shows in a longer one.
 *   <li>I14 makes its last checks only if the cluster comes to rest.
 *   <li>A despawned entity and a departed node are forgotten after two virtual minutes. An unloaded entity is not.
 * </ul>
 */
public enum Invariant {
    /** I1: every proxy equals some state that an authority published, and never an earlier one than before. */
    PUBLISHED_STATES("I1"),
    /** I2: after faults end, every copy comes to equal the authority; and a thin line starves no entity and drops no reader. */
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
    /** I8: reliable RPCs run at most once and in order, durable ones exactly once, and their callers are told the truth. */
    RPC_DELIVERY("I8"),
    /** I9: a client is sent the entities in its range, audiences and scopes and no others, and only the fields that it may see. */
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
    SESSIONS("I14"),
    /** I15: after healing, an entity is with the worker of its container, or with the one that a call placed it on. */
    PLACEMENT("I15"),
    /** I16: a key never has two live entities, and a load yields what was unloaded. */
    KEYED_ENTITIES("I16");

    private final String id;

    Invariant(String id) {
        this.id = id;
    }

    /** The short name that the manual and {@code replicheck.ignore} use, from {@code I1} on. */
    public String id() {
        return id;
    }
}

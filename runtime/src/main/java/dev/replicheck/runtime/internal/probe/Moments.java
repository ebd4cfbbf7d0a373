package dev.replicheck.runtime.internal.probe;

/** The kinds of moment that nodes announce. Replay files store them, so they never change. */
public final class Moments {
    /** The first write to an entity in a tick. */
    public static final String WRITE = "write";

    /** An entity's tick has just been sent. */
    public static final String PUBLISH = "publish";

    public static final String SPAWN = "spawn";
    public static final String DESPAWN = "despawn";
    public static final String HANDOVER_FREEZE = "handover.freeze";
    public static final String HANDOVER_RECEIVED = "handover.received";

    /** The coordinator has decided a claim and not yet stored that. */
    public static final String HANDOVER_CLAIM = "handover.claim";

    public static final String HANDOVER_WON = "handover.won";
    public static final String SAVE = "save";
    public static final String SAVED = "saved";
    public static final String RESTORE = "restore";

    /** A worker has asked the coordinator for a keyed entity that it cannot give to game code at once. */
    public static final String LOAD_ASK = "load.ask";

    /** The coordinator has granted a worker an entity that was not loaded, and not yet stored that. */
    public static final String LOAD_GRANT = "load.grant";

    /** A keyed entity has been loaded or spawned. The actions that waited for it have not run yet. */
    public static final String LOADED = "loaded";

    /** An entity has frozen to be unloaded, and its last save is on its way. */
    public static final String UNLOAD_FREEZE = "unload.freeze";

    /** An entity has left the world, and the directory does not know yet. */
    public static final String UNLOADED = "unloaded";

    /** A worker's lease has less than a second left. */
    public static final String LEASE_ENDING = "lease.ending";

    public static final String LEASE_REVOKED = "lease.revoked";
    public static final String JOIN = "join";

    /** A worker's game code kicks a player. */
    public static final String KICK = "kick";

    /** A gateway begins to hold back a client that sends more than its limits allow. */
    public static final String THROTTLE = "throttle";

    /** A node dials again after it lost a connection. */
    public static final String RECONNECT = "reconnect";

    /** A node skips an entity's changes for a slow peer, or asks for its whole state after a gap. */
    public static final String RESYNC = "resync";

    public static final String RPC_CALL = "rpc.call";
    public static final String RPC_RUN = "rpc.run";

    /** An entity hears the outcome of a durable call. */
    public static final String RPC_OUTCOME = "rpc.outcome";

    private Moments() {}
}

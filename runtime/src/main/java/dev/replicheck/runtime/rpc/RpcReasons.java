package dev.replicheck.runtime.rpc;

/** The {@linkplain RpcCall#reason reasons} that the runtime gives. Compare them with {@code equals}. */
public final class RpcReasons {
    /** Refused: the entity has been despawned or lost, or this client no longer holds it. */
    public static final String GONE = "The entity is gone";

    /** Refused: this caller may not make this call. */
    public static final String NOT_ALLOWED = "The caller may not make this call";

    /** Refused: the player has used up the RPC's {@linkplain RpcTraits#atMost cap} for now. */
    public static final String TOO_OFTEN = "The player has made this call too often";

    /** Refused: the call never left, as there was no way, nobody to get it, or too many calls under way. */
    public static final String NOT_SENT = "The call could not be sent";

    /** Refused: the entity has no such RPC in its authority's build, or the arguments do not fit it. */
    public static final String NOT_UNDERSTOOD = "The entity does not understand the call";

    /** Unknown: the handler threw, and what it wrote until then stays written. The authority's log has the exception. */
    public static final String HANDLER_FAILED = "The handler failed";

    /** Unknown: no answer came, or none that this build can read. */
    public static final String NO_ANSWER = "No answer came";

    private RpcReasons() {}
}

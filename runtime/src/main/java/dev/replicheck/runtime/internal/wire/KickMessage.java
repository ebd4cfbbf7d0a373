package dev.replicheck.runtime.internal.wire;

/** Carries a kick from a worker, through the coordinator and a gateway, to the client. */
public sealed interface KickMessage extends Message {
    /** A worker asks to end a player's session. It names the one that it knows, so that a repeat is recognised. */
    record Kick(String player, long session, String reason) implements KickMessage {}

    /** Tells the gateways to dismiss the player's connections up to {@code generation}. */
    record Kicked(String player, long generation, String reason) implements KickMessage {}

    /** A gateway asks whether the process behind a connection has missed its kick. */
    record AskAfterKick(String player, long boot, long key) implements KickMessage {}

    /** Answers that question, or the request for a session of a process that was kicked. */
    record KickVerdict(long key, boolean kicked, String reason) implements KickMessage {}

    /** Tells a client that the game wants no more of it: it was kicked, or else its login is refused for good. */
    record Dismissal(boolean kicked, String reason) implements KickMessage {}
}

package dev.replicheck.testkit.cluster;

import dev.replicheck.runtime.ClientNode;
import java.util.Optional;

/** A player's node. */
public interface Client extends GameNode {
    @Override
    ClientNode node();

    /** Whether the client is running, and admitted on a connection that still seems alive. */
    boolean isConnected();

    /** Why the last attempt to connect was refused, until one succeeds. */
    Optional<String> refusal();

    /** Says goodbye and stops, which ends the player's session. */
    void leave();

    /** Closes the connection without a goodbye. The client dials again and resumes its session. */
    void reconnect();

    /** Writes bytes as they are into the open connection, as a modified client could. */
    void sendRaw(byte[] bytes);
}

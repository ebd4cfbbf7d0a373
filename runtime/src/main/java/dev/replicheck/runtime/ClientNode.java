package dev.replicheck.runtime;

import java.util.Optional;
import java.util.function.Consumer;

/** A player's node. It holds copies of the entities in its interest and can call their RPCs. */
public interface ClientNode extends Node {
    /** Returns whether a gateway has admitted this client on a connection that still seems alive. */
    boolean isConnected();

    /** Returns why the last attempt to connect was refused, until one succeeds; or why the player was kicked. */
    Optional<String> refusal();

    /** Listens to this client's own connection. Subscribe in {@link Game.Builder#onClientStart} to miss nothing. */
    Subscription onConnection(Consumer<ConnectionEvent> listener);
}

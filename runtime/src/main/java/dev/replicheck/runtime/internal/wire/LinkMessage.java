package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.entity.EntityId;
import java.util.List;
import java.util.UUID;

/** Opens, keeps and ends a connection. */
public sealed interface LinkMessage extends Message {
    /** Shows that the sender is alive. */
    record Ping() implements LinkMessage {}

    /**
     * A heartbeat that says what has arrived.
     *
     * @param streamBytes how much the sender has read from this stream in all
     * @param datagrams whether it has had a datagram since its last receipt
     */
    record Receipt(long streamBytes, boolean datagrams) implements LinkMessage {}

    /** What a worker or the coordinator first says to whoever connects. */
    record Challenge(UUID nonce) implements LinkMessage {}

    /**
     * A worker's or gateway's answer to a challenge.
     *
     * @param incarnation the worker's, or 0 if it asks for one. A gateway gives the newest that it knows to have a lease
     * @param boot identifies the sender's process
     * @param attempt counts that process's connections, so that a late one cannot replace its successor
     * @param key identifies this connection, also in datagrams
     */
    record ServerHello(
            int protocol,
            byte[] proof,
            String name,
            boolean worker,
            int incarnation,
            long boot,
            long attempt,
            long key,
            Address address,
            byte[] schema)
            implements LinkMessage {}

    /** Answers a server's hello, with the proof that the sender knows the secret too. */
    record Proof(byte[] proof) implements LinkMessage {}

    /** What the connection's datagrams are sealed with, from the end that accepted it. */
    record DatagramSecret(byte[] secret) implements LinkMessage {}

    /**
     * What a client first says to a gateway.
     *
     * @param held every entity that the client holds, so that the gateway can repair a missed despawn
     * @param credentials for the game's login check, in UTF-8. They are no string, so that nothing prints them
     */
    record ClientHello(
            int protocol,
            String player,
            UUID token,
            long boot,
            long attempt,
            long key,
            byte[] schema,
            List<EntityId> held,
            byte[] credentials)
            implements LinkMessage {}

    /** A gateway admits a client. */
    record Welcome(long tick) implements LinkMessage {}

    /** Says why the sender closes the connection, and whether a later attempt can succeed. */
    record Refusal(String reason, boolean permanent) implements LinkMessage {}

    /** A client or a worker leaves for good. */
    record Goodbye() implements LinkMessage {}
}

package dev.replicheck.runtime.internal.wire;

import static dev.replicheck.runtime.internal.codec.Parts.putTagged;
import static dev.replicheck.runtime.internal.codec.Parts.readIds;
import static dev.replicheck.runtime.internal.codec.Parts.readUuid;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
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

    @Override
    default void write(ByteWriter out) {
        if (this instanceof Ping) {
            putTagged(out, 0);
        } else if (this instanceof Receipt m) {
            putTagged(out, 7, m.streamBytes, m.datagrams);
        } else if (this instanceof Challenge m) {
            putTagged(out, 1, m.nonce);
        } else if (this instanceof ServerHello m) {
            putTagged(
                    out,
                    2,
                    Release.NUMBER,
                    m.protocol,
                    m.proof,
                    m.name,
                    m.worker,
                    m.incarnation,
                    m.boot,
                    m.attempt,
                    m.key,
                    m.address,
                    m.schema);
        } else if (this instanceof ClientHello m) {
            putTagged(
                    out,
                    3,
                    Release.NUMBER,
                    m.protocol,
                    m.player,
                    m.token,
                    m.boot,
                    m.attempt,
                    m.key,
                    m.schema,
                    m.held,
                    m.credentials);
        } else if (this instanceof Welcome m) {
            putTagged(out, 4, m.tick);
        } else if (this instanceof Refusal m) {
            putTagged(out, 5, m.reason, m.permanent);
        } else if (this instanceof Goodbye) {
            putTagged(out, 6);
        } else if (this instanceof Proof m) {
            putTagged(out, 8, m.proof);
        } else if (this instanceof DatagramSecret m) {
            putTagged(out, 9, m.secret);
        }
    }

    static Message read(int tag, ByteReader in) {
        return switch (tag) {
            case 0 -> new Ping();
            case 1 -> new Challenge(readUuid(in));
            case 2 ->
                new ServerHello(
                        Release.readProtocol(in, Wire.PROTOCOL),
                        in.readBytes(),
                        in.readString(),
                        in.readBoolean(),
                        in.readInt(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        Address.read(in),
                        in.readBytes());
            case 3 ->
                new ClientHello(
                        Release.readProtocol(in, Wire.OLDEST_CLIENT_PROTOCOL),
                        in.readString(),
                        readUuid(in),
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        in.readBytes(),
                        readIds(in),
                        in.readBytes());
            case 4 -> new Welcome(in.readLong());
            case 5 -> new Refusal(in.readString(), in.readBoolean());
            case 6 -> new Goodbye();
            case 7 -> new Receipt(in.readLong(), in.readBoolean());
            case 8 -> new Proof(in.readBytes());
            case 9 -> new DatagramSecret(in.readBytes());
            default -> throw Wire.unknown(tag);
        };
    }
}

package dev.replicheck.runtime.internal.wire;

import static dev.replicheck.runtime.internal.codec.Parts.putTagged;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;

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

    @Override
    default void write(ByteWriter out) {
        if (this instanceof Kick m) {
            putTagged(out, 125, m.player, m.session, m.reason);
        } else if (this instanceof Kicked m) {
            putTagged(out, 126, m.player, m.generation, m.reason);
        } else if (this instanceof AskAfterKick m) {
            putTagged(out, 127, m.player, m.boot, m.key);
        } else if (this instanceof KickVerdict m) {
            putTagged(out, 128, m.key, m.kicked, m.reason);
        } else if (this instanceof Dismissal m) {
            putTagged(out, 129, m.kicked, m.reason);
        }
    }

    static Message read(int tag, ByteReader in) {
        return switch (tag) {
            case 125 -> new Kick(in.readString(), in.readLong(), in.readString());
            case 126 -> new Kicked(in.readString(), in.readLong(), in.readString());
            case 127 -> new AskAfterKick(in.readString(), in.readLong(), in.readLong());
            case 128 -> new KickVerdict(in.readLong(), in.readBoolean(), in.readString());
            case 129 -> new Dismissal(in.readBoolean(), in.readString());
            default -> throw Wire.unknown(tag);
        };
    }
}

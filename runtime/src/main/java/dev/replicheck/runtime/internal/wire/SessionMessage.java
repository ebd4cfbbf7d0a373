package dev.replicheck.runtime.internal.wire;

import static dev.replicheck.runtime.internal.codec.Parts.each;
import static dev.replicheck.runtime.internal.codec.Parts.put;
import static dev.replicheck.runtime.internal.codec.Parts.putTagged;
import static dev.replicheck.runtime.internal.codec.Parts.readConstant;
import static dev.replicheck.runtime.internal.codec.Parts.readList;
import static dev.replicheck.runtime.internal.codec.Parts.readUuid;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.internal.codec.Parts.Writable;
import java.util.List;
import java.util.UUID;

/** Between the coordinator and the gateways and workers: players' sessions. */
public sealed interface SessionMessage extends Message {
    /**
     * A player's stay in the game.
     *
     * @param id the generation with which it began
     * @param generation rises, over the whole cluster, with each connection that is admitted
     * @param home the worker that looks after the player, or 0
     */
    record Session(String player, long id, long generation, int home) implements Writable {
        @Override
        public void write(ByteWriter out) {
            put(out, player, id, generation, home);
        }

        public static Session read(ByteReader in) {
            return new Session(in.readString(), in.readLong(), in.readLong(), in.readInt());
        }
    }

    /** A gateway asks to admit a client's connection, which {@code key} identifies. */
    record OpenSession(String player, UUID token, long boot, long attempt, long key) implements SessionMessage {}

    /** Admits that connection. */
    record SessionOpened(long key, String player, long generation) implements SessionMessage {}

    /** Refuses that connection. */
    record SessionRefused(long key, String reason) implements SessionMessage {}

    /** What a gateway can say of a client's connection. */
    enum Presence {
        CONNECTED,
        DISCONNECTED,
        LEFT
    }

    /** A gateway reports on a connection, and the coordinator passes each change on to the workers. */
    record SessionReport(String player, long generation, Presence presence) implements SessionMessage {}

    /**
     * Every session.
     *
     * @param highest the highest generation so far
     * @param reports one for each session whose connection the coordinator knows about
     * @param news counts the changes to the sessions, through restarts
     */
    record Sessions(List<Session> sessions, long highest, List<SessionReport> reports, long news)
            implements SessionMessage {}

    /** A session began, got a new connection or got a new home. */
    record SessionChanged(Session session, long news) implements SessionMessage {}

    /** A session ended. */
    record SessionEnded(Session session, long news) implements SessionMessage {}

    @Override
    default void write(ByteWriter out) {
        if (this instanceof SessionReport m) {
            putTagged(out, 100, m.player, m.generation, m.presence);
        } else if (this instanceof SessionChanged m) {
            putTagged(out, 101, m.session, m.news);
        } else if (this instanceof OpenSession m) {
            putTagged(out, 102, m.player, m.token, m.boot, m.attempt, m.key);
        } else if (this instanceof SessionOpened m) {
            putTagged(out, 103, m.key, m.player, m.generation);
        } else if (this instanceof Sessions m) {
            putTagged(
                    out,
                    104,
                    m.sessions,
                    m.highest,
                    each(m.reports, (to, it) -> put(to, it.player, it.generation, it.presence)),
                    m.news);
        } else if (this instanceof SessionEnded m) {
            putTagged(out, 105, m.session, m.news);
        } else if (this instanceof SessionRefused m) {
            putTagged(out, 106, m.key, m.reason);
        }
    }

    static Message read(int tag, ByteReader in) {
        return switch (tag) {
            case 100 -> new SessionReport(in.readString(), in.readLong(), readConstant(in, Presence.values()));
            case 101 -> new SessionChanged(Session.read(in), in.readLong());
            case 102 -> new OpenSession(in.readString(), readUuid(in), in.readLong(), in.readLong(), in.readLong());
            case 103 -> new SessionOpened(in.readLong(), in.readString(), in.readLong());
            case 104 ->
                new Sessions(
                        readList(in, Session::read),
                        in.readLong(),
                        readList(
                                in,
                                it -> new SessionReport(
                                        it.readString(), it.readLong(), readConstant(it, Presence.values()))),
                        in.readLong());
            case 105 -> new SessionEnded(Session.read(in), in.readLong());
            case 106 -> new SessionRefused(in.readLong(), in.readString());
            default -> throw Wire.unknown(tag);
        };
    }
}

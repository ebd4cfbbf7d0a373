package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.Codec;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.TypeRef;
import dev.replicheck.runtime.internal.codec.ValueTypes;
import dev.replicheck.runtime.internal.wire.AssignmentMessage.Assignment;
import dev.replicheck.runtime.internal.wire.AssignmentMessage.Local;
import dev.replicheck.runtime.internal.wire.AssignmentMessage.Served;
import dev.replicheck.runtime.internal.wire.AssignmentMessage.Survey;
import dev.replicheck.runtime.internal.wire.AssignmentMessage.Surveyed;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.CallMessage.EarlierCall;
import dev.replicheck.runtime.internal.wire.CallMessage.Expel;
import dev.replicheck.runtime.internal.wire.CallMessage.Notice;
import dev.replicheck.runtime.internal.wire.CallMessage.Result;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Admitted;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Claim;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Draining;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Locate;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Located;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Members;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Populate;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.ReadStamp;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Recorded;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Register;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Renew;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Renewed;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Restore;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Revoked;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Ruling;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Shelve;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.StampRead;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Unregister;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Vouch;
import dev.replicheck.runtime.internal.wire.DurableMessage.DurableAnswer;
import dev.replicheck.runtime.internal.wire.DurableMessage.DurableCall;
import dev.replicheck.runtime.internal.wire.DurableMessage.Settled;
import dev.replicheck.runtime.internal.wire.KickMessage.AskAfterKick;
import dev.replicheck.runtime.internal.wire.KickMessage.Dismissal;
import dev.replicheck.runtime.internal.wire.KickMessage.Kick;
import dev.replicheck.runtime.internal.wire.KickMessage.KickVerdict;
import dev.replicheck.runtime.internal.wire.KickMessage.Kicked;
import dev.replicheck.runtime.internal.wire.LinkMessage.Challenge;
import dev.replicheck.runtime.internal.wire.LinkMessage.ClientHello;
import dev.replicheck.runtime.internal.wire.LinkMessage.DatagramSecret;
import dev.replicheck.runtime.internal.wire.LinkMessage.Goodbye;
import dev.replicheck.runtime.internal.wire.LinkMessage.Ping;
import dev.replicheck.runtime.internal.wire.LinkMessage.Proof;
import dev.replicheck.runtime.internal.wire.LinkMessage.Receipt;
import dev.replicheck.runtime.internal.wire.LinkMessage.Refusal;
import dev.replicheck.runtime.internal.wire.LinkMessage.ServerHello;
import dev.replicheck.runtime.internal.wire.LinkMessage.Welcome;
import dev.replicheck.runtime.internal.wire.LoadMessage.Load;
import dev.replicheck.runtime.internal.wire.LoadMessage.Loaded;
import dev.replicheck.runtime.internal.wire.SessionMessage.OpenSession;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionChanged;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionEnded;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionOpened;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionRefused;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionReport;
import dev.replicheck.runtime.internal.wire.SessionMessage.Sessions;
import dev.replicheck.runtime.internal.wire.StateMessage.Declared;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Despawn;
import dev.replicheck.runtime.internal.wire.StateMessage.NotMine;
import dev.replicheck.runtime.internal.wire.StateMessage.Piece;
import dev.replicheck.runtime.internal.wire.StateMessage.Pin;
import dev.replicheck.runtime.internal.wire.StateMessage.Released;
import dev.replicheck.runtime.internal.wire.StateMessage.Sample;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.StateMessage.Synced;
import dev.replicheck.runtime.internal.wire.StateMessage.Transfer;
import dev.replicheck.runtime.internal.wire.StateMessage.Want;
import java.util.List;

/**
 * Turns messages into frames and back. A frame is its body's length in 4 bytes, then the body: a tag and the fields.
 *
 * <p>{@link MessageCodec} has the tags, and fields are encoded as values are. A datagram is its connection's {@code i64}
 * key, a varint number and a body, which real sockets seal, in at most 1,400 bytes; one that repeats a number, or is 64 or more behind the newest,
 * is dropped. Snapshots and deltas are most of the traffic, so they use varints. They begin with an {@link Envelope}, and
 * each field has its id, kind, audience and length, so that a gateway can filter them without the game's types.
 *
 * <p>The coordinator and workers open a connection with a random challenge, and both ends prove the secret. A client
 * opens with its name, token and credentials. A hello begins with its {@link Release} and its protocol, and
 * has the text of its build's schema, so that a conflict is refused by name.
 */
public final class Wire {
    /** The protocol that this release speaks. */
    public static final int PROTOCOL = 21;

    /** The oldest protocol that a client may speak. It has no maps. */
    public static final int OLDEST_CLIENT_PROTOCOL = 20;

    public static final int LENGTH_BYTES = Integer.BYTES;

    // A message's tag is its place here, so new ones go last.
    private static final List<Class<? extends Message>> TYPES = List.of(
            Ping.class,
            Challenge.class,
            ServerHello.class,
            ClientHello.class,
            Welcome.class,
            Refusal.class,
            Goodbye.class,
            Snapshot.class,
            Delta.class,
            Sample.class,
            Despawn.class,
            Released.class,
            Want.class,
            NotMine.class,
            Pin.class,
            Synced.class,
            Transfer.class,
            Call.class,
            Result.class,
            Notice.class,
            Expel.class,
            Admitted.class,
            Renew.class,
            Renewed.class,
            Revoked.class,
            Draining.class,
            Members.class,
            Register.class,
            Unregister.class,
            Recorded.class,
            Claim.class,
            Ruling.class,
            Restore.class,
            Populate.class,
            Locate.class,
            Located.class,
            Vouch.class,
            OpenSession.class,
            SessionOpened.class,
            SessionRefused.class,
            SessionReport.class,
            Sessions.class,
            SessionChanged.class,
            SessionEnded.class,
            Receipt.class,
            Proof.class,
            DatagramSecret.class,
            Kick.class,
            Kicked.class,
            AskAfterKick.class,
            KickVerdict.class,
            Dismissal.class,
            EarlierCall.class,
            Shelve.class,
            Load.class,
            Loaded.class,
            Assignment.class,
            Served.class,
            Survey.class,
            Surveyed.class,
            Local.class,
            Declared.class,
            DurableCall.class,
            DurableAnswer.class,
            Settled.class,
            Piece.class,
            ReadStamp.class,
            StampRead.class);

    // Each is made when a message of its kind is first met, and follows from the class alone.
    private static final ClassValue<Kind> KINDS = new ClassValue<>() {
        @Override
        protected Kind computeValue(Class<?> type) {
            ValueTypes values = new ValueTypes();
            values.register(Snapshot.class, StateCodecs.SNAPSHOT);
            values.register(Delta.class, StateCodecs.DELTA);
            values.register(Sample.class, StateCodecs.SAMPLE);
            values.register(Call.class, CallCodecs.CALL);
            values.register(Result.class, CallCodecs.RESULT);
            values.register(Answer.class, Answer.CODEC);
            return new Kind(TYPES.indexOf(type), values.of(TypeRef.of(type)).codec());
        }
    };

    private record Kind(int tag, Codec<Object> codec) {}

    private Wire() {}

    /** Returns the message as a frame, length included. */
    public static byte[] frame(Message message) {
        ByteWriter out = new ByteWriter();
        out.writeInt(0);
        write(message, out);
        byte[] frame = out.toByteArray();
        int length = frame.length - LENGTH_BYTES;
        for (int i = 0; i < LENGTH_BYTES; i++) {
            frame[i] = (byte) (length >>> (8 * i));
        }
        return frame;
    }

    /** Appends a frame's body. */
    public static void write(Message message, ByteWriter out) {
        Kind kind = KINDS.get(message.getClass());
        out.writeByte(kind.tag());
        if (message instanceof ClientHello || message instanceof ServerHello) {
            out.writeInt(Release.NUMBER);
        }
        kind.codec().write(message, out);
    }

    /** Reads a frame's body to its end, or throws {@link MalformedDataException}. */
    public static Message read(ByteReader in) {
        int tag = Byte.toUnsignedInt(in.readByte());
        if (tag >= TYPES.size()) {
            throw new MalformedDataException("Unknown message tag " + tag);
        }
        Class<?> type = TYPES.get(tag);
        ByteReader body = in;
        if (type == ClientHello.class || type == ServerHello.class) {
            // These are checked first, since another version's hello may be laid out in another way.
            Release.require(in.readInt());
            byte[] rest = in.readRaw(in.remaining());
            requireProtocol(
                    new ByteReader(rest).readInt(), type == ClientHello.class ? OLDEST_CLIENT_PROTOCOL : PROTOCOL);
            body = new ByteReader(rest);
        }
        Message message = (Message) KINDS.get(type).codec().read(body);
        body.requireEnd();
        return message;
    }

    /** Returns whether these bytes are one frame with a client's hello, in whichever protocol. */
    public static boolean isClientHello(byte[] frame) {
        return frame.length > LENGTH_BYTES
                && frame[LENGTH_BYTES] == TYPES.indexOf(ClientHello.class)
                && new ByteReader(frame).readInt() == frame.length - LENGTH_BYTES;
    }

    /** Returns whether the message only keeps a connection or a lease alive. */
    public static boolean isHeartbeat(Message message) {
        return message instanceof Ping
                || message instanceof Receipt
                || message instanceof Renew
                || message instanceof Renewed;
    }

    private static void requireProtocol(int protocol, int oldest) {
        if (protocol < oldest || protocol > PROTOCOL) {
            throw new MalformedDataException(
                    "Protocol " + protocol + " is not accepted: the accepted range is " + oldest + " to " + PROTOCOL);
        }
    }
}

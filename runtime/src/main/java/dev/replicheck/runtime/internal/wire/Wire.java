package dev.replicheck.runtime.internal.wire;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.TypeRef;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.codec.ValueTypes;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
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
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Recorded;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Register;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Renew;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Renewed;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Restore;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Revoked;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Ruling;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Unregister;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Vouch;
import dev.replicheck.runtime.internal.wire.LinkMessage.Challenge;
import dev.replicheck.runtime.internal.wire.LinkMessage.ClientHello;
import dev.replicheck.runtime.internal.wire.LinkMessage.Goodbye;
import dev.replicheck.runtime.internal.wire.LinkMessage.Ping;
import dev.replicheck.runtime.internal.wire.LinkMessage.Refusal;
import dev.replicheck.runtime.internal.wire.LinkMessage.ServerHello;
import dev.replicheck.runtime.internal.wire.LinkMessage.Welcome;
import dev.replicheck.runtime.internal.wire.SessionMessage.OpenSession;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionChanged;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionEnded;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionOpened;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionRefused;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionReport;
import dev.replicheck.runtime.internal.wire.SessionMessage.Sessions;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Despawn;
import dev.replicheck.runtime.internal.wire.StateMessage.NotMine;
import dev.replicheck.runtime.internal.wire.StateMessage.Pin;
import dev.replicheck.runtime.internal.wire.StateMessage.Released;
import dev.replicheck.runtime.internal.wire.StateMessage.Sample;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.StateMessage.Synced;
import dev.replicheck.runtime.internal.wire.StateMessage.Transfer;
import dev.replicheck.runtime.internal.wire.StateMessage.Want;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Turns messages into frames and back. A frame is its body's length in 4 bytes, then the body: a tag and the fields. */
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
            SessionEnded.class);
    private static final Map<Class<?>, Integer> TAGS =
            TYPES.stream().collect(Collectors.toUnmodifiableMap(type -> type, TYPES::indexOf));
    private static final List<ValueType<Object>> CODECS = codecs();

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
        int tag = requireNonNull(TAGS.get(message.getClass()));
        out.writeByte(tag);
        CODECS.get(tag).codec().write(message, out);
    }

    /** Reads a frame's body to its end, or throws {@link MalformedDataException}. */
    public static Message read(ByteReader in) {
        int tag = Byte.toUnsignedInt(in.readByte());
        if (tag >= CODECS.size()) {
            throw new MalformedDataException("Unknown message tag " + tag);
        }
        ByteReader body = in;
        if (TYPES.get(tag) == ClientHello.class || TYPES.get(tag) == ServerHello.class) {
            // The protocol comes first, since another version's hello may be laid out in another way.
            byte[] rest = in.readRaw(in.remaining());
            requireProtocol(new ByteReader(rest).readInt(), TYPES.get(tag) == ClientHello.class);
            body = new ByteReader(rest);
        }
        Message message = (Message) CODECS.get(tag).read(body);
        body.requireEnd();
        return message;
    }

    /** Returns whether the message only keeps a connection or a lease alive. */
    public static boolean isHeartbeat(Message message) {
        return message instanceof Ping || message instanceof Renew || message instanceof Renewed;
    }

    private static void requireProtocol(int protocol, boolean client) {
        int oldest = client ? OLDEST_CLIENT_PROTOCOL : PROTOCOL;
        if (protocol < oldest || protocol > PROTOCOL) {
            throw new MalformedDataException(
                    "Protocol " + protocol + " is not accepted: the accepted range is " + oldest + " to " + PROTOCOL);
        }
    }

    private static List<ValueType<Object>> codecs() {
        ValueTypes types = new ValueTypes();
        types.register(Snapshot.class, StateCodecs.SNAPSHOT);
        types.register(Delta.class, StateCodecs.DELTA);
        return TYPES.stream().map(type -> types.of(TypeRef.of(type))).toList();
    }
}

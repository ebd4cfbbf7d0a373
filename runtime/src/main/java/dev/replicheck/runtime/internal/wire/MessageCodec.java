package dev.replicheck.runtime.internal.wire;

import static dev.replicheck.runtime.internal.wire.WireReader.address;
import static dev.replicheck.runtime.internal.wire.WireReader.caller;
import static dev.replicheck.runtime.internal.wire.WireReader.constant;
import static dev.replicheck.runtime.internal.wire.WireReader.id;
import static dev.replicheck.runtime.internal.wire.WireReader.list;
import static dev.replicheck.runtime.internal.wire.WireReader.session;
import static dev.replicheck.runtime.internal.wire.WireReader.uuid;
import static dev.replicheck.runtime.internal.wire.WireReader.version;
import static dev.replicheck.runtime.internal.wire.WireReader.viewers;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.CallMessage.Expel;
import dev.replicheck.runtime.internal.wire.CallMessage.Notice;
import dev.replicheck.runtime.internal.wire.CallMessage.Result;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Admitted;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Claim;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Draining;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Locate;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Located;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Member;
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
import dev.replicheck.runtime.internal.wire.SessionMessage.Presence;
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
import dev.replicheck.runtime.rpc.RpcOutcome;

/** The body of each message: a tag, then its fields in order. A new message takes the next tag. */
final class MessageCodec {
    private MessageCodec() {}

    /** The messages that make up most of the traffic are tried first; the rest follow in the order of their tags. */
    static void write(Message message, ByteWriter bytes) {
        WireWriter out = new WireWriter(bytes);
        if (message instanceof Delta m) {
            out.tag(8);
            StateCodecs.writeDelta(m, bytes);
        } else if (message instanceof Ping) {
            out.tag(0);
        } else if (message instanceof Renew m) {
            out.tag(22).put(m.sentAt()).put(m.tick());
        } else if (message instanceof Renewed m) {
            out.tag(23).put(m.sentAt()).put(m.tick());
        } else if (message instanceof Snapshot m) {
            out.tag(7);
            StateCodecs.writeSnapshot(m, bytes);
        } else if (message instanceof Call m) {
            out.tag(17).put(m.id()).put(m.line()).put(m.rpc()).put(m.arguments());
            out.put(m.number()).put(m.after()).put(m.oldest());
            out.put(m.caller()).put(m.generation()).put(m.origin()).put(m.hops());
        } else if (message instanceof Result m) {
            out.tag(18)
                    .put(m.id())
                    .put(m.caller())
                    .put(m.number())
                    .put(m.outcome().name());
        } else if (message instanceof Sample m) {
            out.tag(9).put(m.id()).put(m.line()).put(m.tick());
            FieldData field = m.field();
            out.put(field.id()).put(field.kind().name()).put(field.viewers()).put(field.body());
        } else if (message instanceof Notice m) {
            out.tag(19).put(m.id()).put(m.tick()).put(m.rpc());
            out.put(m.viewers()).put(m.toGhosts()).put(m.caller()).put(m.arguments());
        } else if (message instanceof Challenge m) {
            out.tag(1).put(m.nonce());
        } else if (message instanceof ServerHello m) {
            out.tag(2)
                    .put(m.protocol())
                    .put(m.proof())
                    .put(m.name())
                    .put(m.worker())
                    .put(m.incarnation());
            out.put(m.boot()).put(m.attempt()).put(m.key()).put(m.address()).putAll(m.schema(), WireWriter::put);
        } else if (message instanceof ClientHello m) {
            out.tag(3).put(m.protocol()).put(m.player()).put(m.token());
            out.put(m.boot())
                    .put(m.attempt())
                    .put(m.key())
                    .putAll(m.schema(), WireWriter::put)
                    .putAll(m.held(), WireWriter::put);
        } else if (message instanceof Welcome m) {
            out.tag(4).put(m.tick());
        } else if (message instanceof Refusal m) {
            out.tag(5).put(m.reason()).put(m.permanent());
        } else if (message instanceof Goodbye) {
            out.tag(6);
        } else if (message instanceof Despawn m) {
            out.tag(10).put(m.id()).put(m.floor());
        } else if (message instanceof Released m) {
            out.tag(11).put(m.id()).put(m.epoch()).put(m.worker());
        } else if (message instanceof Want m) {
            out.tag(12).put(m.id());
        } else if (message instanceof NotMine m) {
            out.tag(13).put(m.id());
        } else if (message instanceof Pin m) {
            out.tag(14).put(m.id()).put(m.pinned());
        } else if (message instanceof Synced) {
            out.tag(15);
        } else if (message instanceof Transfer m) {
            out.tag(16);
            StateCodecs.writeSnapshot(m.state(), bytes);
            m.handover().write(out);
        } else if (message instanceof Expel m) {
            out.tag(20).put(m.player()).put(m.generation()).put(m.reason());
        } else if (message instanceof Admitted m) {
            out.tag(21).put(m.incarnation()).put(m.tick());
        } else if (message instanceof Revoked) {
            out.tag(24);
        } else if (message instanceof Draining) {
            out.tag(25);
        } else if (message instanceof Members m) {
            out.tag(26).putAll(m.members(), MessageCodec::writeMember);
        } else if (message instanceof Register m) {
            out.tag(27).put(m.id()).put(m.line()).put(m.epoch()).put(m.restorable());
        } else if (message instanceof Unregister m) {
            out.tag(28).put(m.id()).put(m.epoch());
        } else if (message instanceof Recorded m) {
            out.tag(29).put(m.id()).put(m.epoch()).put(m.removal());
        } else if (message instanceof Claim m) {
            out.tag(30).put(m.id()).put(m.line()).put(m.epoch());
        } else if (message instanceof Ruling m) {
            out.tag(31).put(m.id()).put(m.claimed());
            out.put(m.line()).put(m.epoch()).put(m.worker());
        } else if (message instanceof Restore m) {
            out.tag(32).put(m.id()).put(m.line()).put(m.epoch());
        } else if (message instanceof Populate m) {
            out.tag(33).putAll(m.ids(), WireWriter::put);
        } else if (message instanceof Locate m) {
            out.tag(34).put(m.id());
        } else if (message instanceof Located m) {
            out.tag(35).put(m.id()).put(m.worker());
        } else if (message instanceof Vouch m) {
            out.tag(36).put(m.id()).put(m.asker());
        } else if (message instanceof OpenSession m) {
            out.tag(37).put(m.player()).put(m.token());
            out.put(m.boot()).put(m.attempt()).put(m.key());
        } else if (message instanceof SessionOpened m) {
            out.tag(38).put(m.key()).put(m.player()).put(m.generation());
        } else if (message instanceof SessionRefused m) {
            out.tag(39).put(m.key()).put(m.reason());
        } else if (message instanceof SessionReport m) {
            out.tag(40).put(m.player()).put(m.generation()).put(m.presence().name());
        } else if (message instanceof Sessions m) {
            out.tag(41).putAll(m.sessions(), WireWriter::put).put(m.highest());
        } else if (message instanceof SessionChanged m) {
            out.tag(42).put(m.session());
        } else if (message instanceof SessionEnded m) {
            out.tag(43).put(m.session());
        } else {
            throw new IllegalArgumentException("No tag is given to " + message);
        }
    }

    static Message read(ByteReader in) {
        int tag = Byte.toUnsignedInt(in.readByte());
        return switch (tag) {
            case 0 -> new Ping();
            case 1 -> new Challenge(uuid(in));
            case 2 ->
                new ServerHello(
                        readProtocol(in, Wire.PROTOCOL),
                        in.readBytes(),
                        in.readString(),
                        in.readBoolean(),
                        in.readInt(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        address(in),
                        list(in, WireReader::schemaEntry));
            case 3 ->
                new ClientHello(
                        readProtocol(in, Wire.OLDEST_CLIENT_PROTOCOL),
                        in.readString(),
                        uuid(in),
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        list(in, WireReader::schemaEntry),
                        list(in, WireReader::id));
            case 4 -> new Welcome(in.readLong());
            case 5 -> new Refusal(in.readString(), in.readBoolean());
            case 6 -> new Goodbye();
            case 7 -> StateCodecs.readSnapshot(in);
            case 8 -> StateCodecs.readDelta(in);
            case 9 -> new Sample(id(in), in.readInt(), in.readLong(), readField(in));
            case 10 -> new Despawn(id(in), version(in));
            case 11 -> new Released(id(in), in.readInt(), in.readInt());
            case 12 -> new Want(id(in));
            case 13 -> new NotMine(id(in));
            case 14 -> new Pin(id(in), in.readBoolean());
            case 15 -> new Synced();
            case 16 -> new Transfer(StateCodecs.readSnapshot(in), HandoverState.read(in));
            case 17 ->
                new Call(
                        id(in),
                        in.readInt(),
                        in.readInt(),
                        in.readBytes(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        caller(in),
                        in.readLong(),
                        in.readString(),
                        in.readInt());
            case 18 -> new Result(id(in), caller(in), in.readLong(), constant(in, RpcOutcome.values()));
            case 19 ->
                new Notice(
                        id(in), in.readLong(), in.readInt(), viewers(in), in.readBoolean(), caller(in), in.readBytes());
            case 20 -> new Expel(in.readString(), in.readLong(), in.readString());
            case 21 -> new Admitted(in.readInt(), in.readLong());
            case 22 -> new Renew(in.readLong(), in.readLong());
            case 23 -> new Renewed(in.readLong(), in.readLong());
            case 24 -> new Revoked();
            case 25 -> new Draining();
            case 26 -> new Members(list(in, MessageCodec::readMember));
            case 27 -> new Register(id(in), in.readInt(), in.readInt(), in.readBoolean());
            case 28 -> new Unregister(id(in), in.readInt());
            case 29 -> new Recorded(id(in), in.readInt(), in.readBoolean());
            case 30 -> new Claim(id(in), in.readInt(), in.readInt());
            case 31 -> new Ruling(id(in), in.readInt(), in.readInt(), in.readInt(), in.readInt());
            case 32 -> new Restore(id(in), in.readInt(), in.readInt());
            case 33 -> new Populate(list(in, WireReader::id));
            case 34 -> new Locate(id(in));
            case 35 -> new Located(id(in), in.readInt());
            case 36 -> new Vouch(id(in), in.readString());
            case 37 -> new OpenSession(in.readString(), uuid(in), in.readLong(), in.readLong(), in.readLong());
            case 38 -> new SessionOpened(in.readLong(), in.readString(), in.readLong());
            case 39 -> new SessionRefused(in.readLong(), in.readString());
            case 40 -> new SessionReport(in.readString(), in.readLong(), constant(in, Presence.values()));
            case 41 -> new Sessions(list(in, WireReader::session), in.readLong());
            case 42 -> new SessionChanged(session(in));
            case 43 -> new SessionEnded(session(in));
            default -> throw new MalformedDataException("Unknown message tag " + tag);
        };
    }

    // It is checked before the rest is read, since another version's hello may be laid out in another way.
    private static int readProtocol(ByteReader in, int oldest) {
        int protocol = in.readInt();
        if (protocol < oldest || protocol > Wire.PROTOCOL) {
            throw new MalformedDataException("Protocol " + protocol + " is not accepted: the accepted range is "
                    + oldest + " to " + Wire.PROTOCOL);
        }
        return protocol;
    }

    private static FieldData readField(ByteReader in) {
        return new FieldData(in.readInt(), constant(in, FieldKind.values()), viewers(in), in.readBytes());
    }

    private static void writeMember(WireWriter out, Member member) {
        out.put(member.name()).put(member.incarnation()).put(member.address()).put(member.draining());
    }

    private static Member readMember(ByteReader in) {
        return new Member(in.readString(), in.readInt(), address(in), in.readBoolean());
    }
}

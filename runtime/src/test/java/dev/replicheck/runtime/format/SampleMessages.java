package dev.replicheck.runtime.format;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.schema.Catalogue;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.internal.wire.Answer;
import dev.replicheck.runtime.internal.wire.AssignmentMessage;
import dev.replicheck.runtime.internal.wire.CallHistory;
import dev.replicheck.runtime.internal.wire.CallMessage;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.DirectoryMessage;
import dev.replicheck.runtime.internal.wire.DurableMessage;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.FieldKind;
import dev.replicheck.runtime.internal.wire.HandoverState;
import dev.replicheck.runtime.internal.wire.KickMessage;
import dev.replicheck.runtime.internal.wire.LinkMessage;
import dev.replicheck.runtime.internal.wire.LoadMessage;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.Reach;
import dev.replicheck.runtime.internal.wire.RpcEvent;
import dev.replicheck.runtime.internal.wire.SessionMessage;
import dev.replicheck.runtime.internal.wire.ShapedValue;
import dev.replicheck.runtime.internal.wire.StateMessage;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.rpc.RpcOutcome;
import java.util.List;
import java.util.UUID;

/** One message of every type. Neighbouring fields differ, so that swapping two of them changes the bytes. */
final class SampleMessages {
    private static final EntityId ID = new EntityId(EntityId.FIRST_DYNAMIC + 5);
    private static final UUID TOKEN = new UUID(0x0102030405060708L, 0x1112131415161718L);
    private static final Address ADDRESS = new Address("host", 7000);
    private static final Caller ALICE = new Caller("alice", true, 0);
    private static final EntityVersion VERSION = new EntityVersion(1, 2, 300);
    private static final byte[] SCHEMA = bytes(8, 9);
    private static final SessionMessage.Session SESSION = new SessionMessage.Session("alice", 1, 2, 3);
    private static final FieldData SAMPLED = new FieldData(258, FieldKind.SAMPLED, Viewers.WORKERS, bytes(3));
    private static final List<FieldData> FIELDS = List.of(
            new FieldData(0, FieldKind.VARIABLE, Viewers.chosen(List.of("bob", "alice")), bytes(1)),
            new FieldData(1, FieldKind.MAP, Viewers.EVERYONE, bytes(1, 1, 0, 0, 0, 0)),
            SAMPLED);
    private static final List<RpcEvent> EVENTS = List.of(
            new RpcEvent(1, 2, 3, Viewers.OWNER, true, ALICE, bytes(4)),
            new RpcEvent(2, 3, 4, Viewers.EVERYONE, false, null, bytes()));
    private static final StateMessage.Snapshot SNAPSHOT = new StateMessage.Snapshot(
            new Envelope(ID, VERSION, 4, "alice", new Vec3(1, 2, 3), new Reach(Viewers.OWNER, new EntityId(-6), true)),
            bytes(9),
            FIELDS,
            2,
            EVENTS);
    private static final CallMessage.Call CALL =
            new CallMessage.Call(ID, 1, 2, bytes(3), 6, 5, 4, ALICE, 7, "gateway-1", 8);
    private static final Answer ANSWER = new Answer(RpcOutcome.RAN, null, new ShapedValue("Byte", bytes(7)));

    private SampleMessages() {}

    static List<Message> all() {
        return List.of(
                new LinkMessage.Ping(),
                new LinkMessage.Challenge(TOKEN),
                new LinkMessage.ServerHello(21, bytes(1, 2), "worker-1", true, 3, 4, 5, 6, ADDRESS, SCHEMA),
                new LinkMessage.ClientHello(21, "alice", TOKEN, 1, 2, 3, SCHEMA, List.of(ID), bytes(7)),
                new LinkMessage.Receipt(1, true),
                new LinkMessage.Proof(bytes(1, 2)),
                new LinkMessage.DatagramSecret(bytes(1, 2)),
                new KickMessage.Kick("alice", 1, "no"),
                new KickMessage.Kicked("alice", 1, "no"),
                new KickMessage.AskAfterKick("alice", 1, 2),
                new KickMessage.KickVerdict(1, true, "no"),
                new KickMessage.Dismissal(true, "no"),
                new LinkMessage.Welcome(1),
                new LinkMessage.Refusal("no", true),
                new LinkMessage.Goodbye(),
                SNAPSHOT,
                new StateMessage.Delta(new Envelope(ID, VERSION.next(), 5, null, null), VERSION, true, FIELDS, EVENTS),
                new StateMessage.Sample(ID, 1, 3, 2, SAMPLED),
                new StateMessage.Declared(List.of(new Catalogue.Listing(7, bytes(8)))),
                new StateMessage.Piece(ID, true, 2, false, bytes(3)),
                new StateMessage.Despawn(ID, VERSION),
                new StateMessage.Released(ID, 1, 2),
                new StateMessage.Want(ID, 3),
                new StateMessage.NotMine(ID),
                new StateMessage.Pin(ID, true),
                new StateMessage.Synced(),
                new StateMessage.Transfer(SNAPSHOT, baggage()),
                CALL,
                new CallMessage.EarlierCall(CALL, 9),
                new CallMessage.Result(ID, ALICE, 1, Answer.refused("no")),
                new CallMessage.Notice(ID, 1, 2, Viewers.OWNER, true, ALICE, bytes(3)),
                new DurableMessage.DurableCall(
                        ID, new EntityId(-1), "bag", VERSION, 5, 4, 3, new ShapedValue("Byte", bytes(2))),
                new DurableMessage.DurableAnswer(ID, new EntityId(-1), 5, ANSWER),
                new DurableMessage.Settled(ID, new EntityId(-1), 5),
                new CallMessage.Expel("alice", 1, "no"),
                new DirectoryMessage.ReadStamp(),
                new DirectoryMessage.StampRead("game.db", bytes(1)),
                new DirectoryMessage.Admitted(1, 2),
                new DirectoryMessage.Renew(1, 2),
                new DirectoryMessage.Renewed(1, 2),
                new DirectoryMessage.Revoked(),
                new DirectoryMessage.Draining(),
                new DirectoryMessage.NameTaken(2),
                new DirectoryMessage.Members(List.of(new DirectoryMessage.Member("worker-1", 2, ADDRESS, true))),
                new DirectoryMessage.Register(ID, 2, 3, true),
                new DirectoryMessage.Unregister(ID, 1),
                new DirectoryMessage.Recorded(ID, 2, true),
                new DirectoryMessage.Claim(ID, 1, 2),
                new DirectoryMessage.Ruling(ID, 1, 2, 3, 4),
                new DirectoryMessage.Restore(ID, 1, 2),
                new DirectoryMessage.Populate(List.of(new EntityId(-1))),
                new DirectoryMessage.Locate(ID, 2),
                new DirectoryMessage.Located(ID, 2, DirectoryMessage.UNASSIGNED),
                new DirectoryMessage.Vouch(new DirectoryMessage.Locate(ID, 2), "gateway-1"),
                new DirectoryMessage.Shelve(ID, 2),
                new LoadMessage.Load(
                        ID, LoadMessage.Purpose.CREATE, 1, 2, List.of(new LoadMessage.Avatar("hero", "alice"))),
                new LoadMessage.Loaded(ID, 1, 2, 3),
                new AssignmentMessage.Assignment("alice", 1, 2),
                new AssignmentMessage.Served(new AssignmentMessage.Assignment("alice", 1, 2), ID),
                new AssignmentMessage.Survey(List.of("alice")),
                new AssignmentMessage.Surveyed(
                        true, List.of(ID), List.of(), List.of(new AssignmentMessage.Local(ID, "alice"))),
                new AssignmentMessage.Local(ID, "alice"),
                new SessionMessage.OpenSession("alice", TOKEN, 1, 2, 3),
                new SessionMessage.SessionOpened(1, "alice", 2),
                new SessionMessage.SessionRefused(1, "no"),
                new SessionMessage.SessionReport("alice", 1, SessionMessage.Presence.LEFT),
                new SessionMessage.Sessions(
                        List.of(SESSION),
                        4,
                        List.of(new SessionMessage.SessionReport("bob", 6, SessionMessage.Presence.CONNECTED)),
                        5),
                new SessionMessage.SessionChanged(SESSION, 5),
                new SessionMessage.SessionEnded(SESSION, 5));
    }

    private static HandoverState baggage() {
        return new HandoverState(
                List.of(bytes(1)),
                new CallHistory(
                        List.of(new CallHistory.CallsSeen(ALICE, 3, List.of(new Answer.Numbered(2, ANSWER)), 4)),
                        List.of(new CallHistory.RecentCalls("bob", "Bag.give", List.of(5L))),
                        bytes(8)),
                List.of(15L, 16L),
                true,
                bytes(5),
                6,
                11,
                "w",
                List.of(new HandoverState.FormerDeclaration(new Catalogue.Listing(12, bytes(13)), 14)),
                7,
                new HandoverState.Heard(8, "alice", 9, 10));
    }

    private static byte[] bytes(int... values) {
        byte[] bytes = new byte[values.length];
        for (int i = 0; i < values.length; i++) {
            bytes[i] = (byte) values[i];
        }
        return bytes;
    }
}

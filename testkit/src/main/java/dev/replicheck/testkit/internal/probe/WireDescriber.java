package dev.replicheck.testkit.internal.probe;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.CallMessage.Notice;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.StateMessage.Transfer;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.simnet.internal.trace.Description;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.recording.MessageContent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes the runtime's frames in a recorded trace, and says which entity and version each is about. */
public final class WireDescriber {
    private final Entities entities;

    WireDescriber(Entities entities) {
        this.entities = entities;
    }

    /** Null for bytes that are not one whole frame of the runtime's. */
    @Nullable
    Description describe(TraceEvent.Sent sent) {
        try {
            if (sent.isDatagram()) {
                return describe(readDatagram(sent.bytes()));
            }
            ByteReader in = new ByteReader(sent.bytes());
            return in.readInt() == in.remaining() ? describe(Wire.read(in)) : null;
        } catch (MalformedDataException e) {
            return null;
        }
    }

    /** The message in a datagram, after its stream's key and its number. */
    public static Message readDatagram(byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        in.readLong();
        in.readVarLong();
        return Wire.read(in);
    }

    /** The entity that a message is about, if it is about one. */
    public static @Nullable EntityId entityOf(Message message) {
        Envelope envelope = envelopeOf(message);
        return envelope != null ? envelope.id() : MessageText.entityOf(message);
    }

    private Description describe(Message message) {
        Envelope envelope = envelopeOf(message);
        EntityId id = entityOf(message);
        EntityWatch entity = id == null ? null : entities.findForReport(id);
        MessageText text = new MessageText(entity);
        String name = message.getClass().getSimpleName();
        if (entity == null) {
            return new Description(name, text.of(message), new MessageContent(List.of(), Wire.isHeartbeat(message)));
        }
        Version version = envelope == null ? null : EntityWatch.versionOf(envelope.version());
        if (message instanceof Call call) {
            name += " " + text.rpc(call.rpc()) + " on";
        } else if (message instanceof Notice notice) {
            name += " " + text.rpc(notice.rpc()) + " from";
        }
        name += " " + entity.subject.name() + (version == null ? "" : " " + version);
        MessageContent cargo =
                new MessageContent(List.of(new MessageContent.Item(entity.subject.name(), version)), false);
        return new Description(name, text.of(message), cargo);
    }

    private static @Nullable Envelope envelopeOf(Message message) {
        if (message instanceof Delta delta) {
            return delta.envelope();
        } else if (message instanceof Snapshot snapshot) {
            return snapshot.envelope();
        }
        return message instanceof Transfer transfer ? transfer.state().envelope() : null;
    }
}

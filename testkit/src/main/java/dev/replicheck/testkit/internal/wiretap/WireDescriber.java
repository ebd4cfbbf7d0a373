package dev.replicheck.testkit.internal.wiretap;

import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.CallMessage.Notice;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.LinkMessage.ClientHello;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.StateMessage.Transfer;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.simnet.internal.trace.Description;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.recording.MessageContent;
import dev.replicheck.testkit.internal.watch.ClusterWatch;
import dev.replicheck.testkit.internal.watch.EntityWatch;
import dev.replicheck.testkit.internal.watch.Frames;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes the runtime's frames in a recorded trace, and says which entity and version each is about. */
public final class WireDescriber {
    private final ClusterWatch watch;

    public WireDescriber(ClusterWatch watch) {
        this.watch = watch;
    }

    /** Null for bytes that are not one whole frame of the runtime's. */
    public @Nullable Description describe(TraceEvent.Sent sent) {
        Message message = Frames.decode(sent.bytes(), sent.isDatagram());
        if (Wire.isClientHello(sent.bytes()) && !sent.isDatagram()) {
            // Also one of a protocol that cannot be read, which would otherwise be shown as its bytes.
            String text = message == null ? "of another protocol" : new MessageText(null).of(message);
            return new Description(ClientHello.class.getSimpleName(), text, new MessageContent(List.of(), false, true));
        }
        try {
            return message == null ? null : describe(message);
        } catch (MalformedDataException e) {
            return null;
        }
    }

    /** The entity that a message is about, if it is about one. */
    static @Nullable EntityId entityOf(Message message) {
        Envelope envelope = envelopeOf(message);
        return envelope != null ? envelope.id() : MessageText.entityOf(message);
    }

    private Description describe(Message message) {
        Envelope envelope = envelopeOf(message);
        EntityId id = entityOf(message);
        EntityWatch entity = id == null ? null : watch.find(id);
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
        name += " " + entity.name() + (version == null ? "" : " " + version);
        MessageContent cargo = new MessageContent(List.of(new MessageContent.Item(entity.name(), version)), false);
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

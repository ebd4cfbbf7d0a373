package dev.replicheck.testkit.internal.wiretap;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.FieldKind;
import dev.replicheck.runtime.internal.wire.MapBody;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.RpcEvent;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Sample;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.StateMessage.Transfer;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.testkit.internal.watch.EntityWatch;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A decoded message as lines of text: state by field and key, and anything else by its record's components. */
final class MessageText {
    private final @Nullable EntityWatch entity;

    MessageText(@Nullable EntityWatch entity) {
        this.entity = entity;
    }

    /** The entity that a message names among its own components. */
    static @Nullable EntityId entityOf(Message message) {
        for (RecordComponent component : message.getClass().getRecordComponents()) {
            if (read(component, message) instanceof EntityId id) {
                return id;
            }
        }
        return null;
    }

    String of(Message message) {
        if (message instanceof Delta delta) {
            return state("changes since " + delta.base(), delta.envelope(), delta.fields(), delta.events());
        } else if (message instanceof Snapshot snapshot) {
            return state("the whole state", snapshot.envelope(), snapshot.fields(), snapshot.events());
        } else if (message instanceof Transfer transfer) {
            return of(transfer.state()) + "\n" + components(transfer.handover(), "\n");
        } else if (message instanceof Sample sample) {
            return String.join("\n", lines(sample.field(), Integer.MAX_VALUE));
        }
        String text = components(message, "\n");
        return text.isEmpty() ? "no content" : text;
    }

    String rpc(int rpc) {
        return entity == null ? "RPC " + rpc : entity.rpcName(rpc);
    }

    private String state(String what, Envelope envelope, List<FieldData> fields, List<RpcEvent> events) {
        List<String> lines = new ArrayList<>();
        lines.add(what + ", tick " + envelope.tick()
                + (envelope.owner() == null ? "" : ", owned by " + envelope.owner())
                + (envelope.position() == null ? "" : ", at " + envelope.position()));
        fields.forEach(field -> lines.addAll(lines(field, envelope.version().epoch())));
        events.forEach(event -> lines.add("run " + rpc(event.rpc()) + " (number " + event.number() + ")"));
        return String.join("\n", lines);
    }

    private List<String> lines(FieldData field, int epoch) {
        if (field.kind() == FieldKind.MAP) {
            return MapBody.decode(field.body()).changes().stream()
                    .map(change -> entry(field, epoch, change.key(), change.value()))
                    .toList();
        }
        byte[] body = field.body();
        int stamp = field.kind() == FieldKind.SAMPLED ? Math.min(Long.BYTES, body.length) : 0;
        String audience = field.viewers().equals(Viewers.EVERYONE) ? "" : "  (for " + value(field.viewers()) + ")";
        return List.of(entry(field, epoch, null, Arrays.copyOfRange(body, stamp, body.length)) + audience);
    }

    private String entry(FieldData field, int epoch, @Nullable Bytes key, byte @Nullable [] value) {
        String text = entity == null ? null : entity.entryText(field.id(), epoch, key, value);
        return text != null ? text : "field " + field.id() + ": " + value(value);
    }

    private String components(Object record, String separator) {
        return Arrays.stream(record.getClass().getRecordComponents())
                .map(component -> component.getName() + ": " + value(read(component, record)))
                .collect(Collectors.joining(separator));
    }

    private String value(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return bytes.length + " bytes";
        } else if (value instanceof List<?> list) {
            return list.stream().map(this::value).collect(Collectors.joining(", ", "[", "]"));
        } else if (value instanceof EntityId id) {
            return entity != null && entity.id().equals(id) ? entity.name() : id.toString();
        } else if (value instanceof Caller caller) {
            return caller.name();
        } else if (value instanceof Viewers viewers) {
            return viewers.scope() == Viewers.Scope.CHOSEN
                    ? value(viewers.players())
                    : viewers.scope().name();
        }
        boolean hasPlainText = !(value instanceof Record) || !value.toString().contains("[B@");
        return hasPlainText || value == null ? String.valueOf(value) : "{" + components(value, ", ") + "}";
    }

    private static @Nullable Object read(RecordComponent component, Object record) {
        try {
            return component.getAccessor().invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot read " + component, e);
        }
    }
}

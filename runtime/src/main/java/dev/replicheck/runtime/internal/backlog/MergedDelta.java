package dev.replicheck.runtime.internal.backlog;

import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.FieldKind;
import dev.replicheck.runtime.internal.wire.MapBody;
import dev.replicheck.runtime.internal.wire.RpcEvent;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.Viewers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Consecutive deltas of one entity as one: the last value of each variable and key, and every RPC in order. */
public final class MergedDelta {
    /** Decodes each map's body anew. */
    public static final Function<FieldData, MapBody> DECODE = field -> MapBody.decode(field.body());

    private static final int OVERHEAD_BYTES = 64;

    private final EntityVersion base;
    private final Map<Integer, FieldData> values = new TreeMap<>();
    private final Map<Integer, MergedMap> maps = new TreeMap<>();
    private final List<RpcEvent> events = new ArrayList<>(0);
    private Envelope envelope;
    private boolean readdressed;
    private long eventBytes;
    private long removalBytes;

    /** Starts with nothing, at the base of {@code first}, which is still to be added. */
    public MergedDelta(Delta first) {
        base = first.base();
        envelope = first.envelope();
    }

    /**
     * Adds the next delta.
     *
     * @param bodies decodes a map's body. It may give many readers the same arrays, which then cost memory once
     */
    public void add(Delta delta, Function<FieldData, MapBody> bodies) {
        if (delta.envelope().version().line() != envelope.version().line()) {
            // Each line numbers its RPCs afresh, and those of the last one went with its crash.
            events.clear();
            eventBytes = 0;
        }
        envelope = delta.after(envelope);
        readdressed |= delta.readdressed();
        for (FieldData field : delta.fields()) {
            if (field.kind() == FieldKind.MAP) {
                values.remove(field.id());
                maps.computeIfAbsent(field.id(), absent -> new MergedMap()).add(field.viewers(), bodies.apply(field));
            } else {
                maps.remove(field.id());
                values.put(field.id(), field);
            }
        }
        for (RpcEvent event : delta.events()) {
            events.add(event);
            eventBytes += OVERHEAD_BYTES + event.arguments().length;
        }
    }

    public EntityVersion version() {
        return envelope.version();
    }

    public List<RpcEvent> events() {
        return events;
    }

    /** Returns the weight of all that can grow beyond the size of the entity: its RPCs, and the keys that it has lost. */
    public long surplusBytes() {
        return eventBytes + removalBytes;
    }

    /** Returns about how large it is on the wire. */
    long bytes() {
        long bytes = eventBytes;
        for (FieldData value : values.values()) {
            bytes += value.body().length;
        }
        for (MergedMap map : maps.values()) {
            for (MapBody.Change change : map.changes.values()) {
                byte[] value = change.value();
                bytes +=
                        MapBody.ENTRY_OVERHEAD_BYTES + change.key().array().length + (value == null ? 0 : value.length);
            }
        }
        return bytes;
    }

    public Delta toDelta() {
        List<FieldData> fields = new ArrayList<>(values.values());
        maps.forEach((id, map) -> {
            MapBody body = new MapBody(map.whole, List.copyOf(map.changes.values()));
            fields.add(new FieldData(id, FieldKind.MAP, map.viewers, body.encode()));
        });
        return new Delta(envelope, base, readdressed, fields, events);
    }

    private final class MergedMap {
        final Map<Bytes, MapBody.Change> changes = new LinkedHashMap<>();
        Viewers viewers = Viewers.EVERYONE;
        boolean whole;

        void add(Viewers shownTo, MapBody body) {
            viewers = shownTo;
            if (body.whole()) {
                changes.clear();
                whole = true;
            }
            for (MapBody.Change change : body.changes()) {
                MapBody.Change replaced = changes.put(change.key(), change);
                removalBytes += weightIfRemoval(change) - (replaced == null ? 0 : weightIfRemoval(replaced));
            }
        }

        private static int weightIfRemoval(MapBody.Change change) {
            return change.value() == null
                    ? MapBody.ENTRY_OVERHEAD_BYTES + change.key().array().length
                    : 0;
        }
    }
}

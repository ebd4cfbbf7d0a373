package dev.replicheck.runtime.internal.gateway;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.wire.Blueprint;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.FieldKind;
import dev.replicheck.runtime.internal.wire.MapBody;
import dev.replicheck.runtime.internal.wire.RpcEvent;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.runtime.internal.wire.Wire;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An entity as a gateway holds it: its envelope, and its fields as bytes. */
final class CachedEntity {
    /** The clients that hold it, each with the version last sent; or with none, if its state is not known here. */
    final Map<Feed, EntityVersion> holders = new LinkedHashMap<>();

    private final byte[] blueprint;
    private final Map<Integer, FieldData> values = new TreeMap<>();
    private final Map<Integer, Map<Bytes, byte[]>> maps = new TreeMap<>();
    private Envelope envelope;
    private long lastEvent;
    private boolean restricted;

    private byte @Nullable [] commonFrame;

    CachedEntity(Snapshot snapshot) {
        blueprint = snapshot.blueprint();
        envelope = snapshot.envelope();
        lastEvent = snapshot.lastEvent();
        store(snapshot.fields());
    }

    EntityId id() {
        return envelope.id();
    }

    String name() {
        return Blueprint.decode(blueprint).name();
    }

    Envelope envelope() {
        return envelope;
    }

    boolean isBuiltLike(Snapshot snapshot) {
        return Arrays.equals(blueprint, snapshot.blueprint());
    }

    EntityChange apply(Delta delta) {
        return advance(delta, false);
    }

    /** Takes a whole state, and returns only how it differs from the one before. */
    EntityChange apply(Snapshot snapshot) {
        List<FieldData> differences = new ArrayList<>();
        boolean variablesDiffer = snapshot.fields().stream()
                .anyMatch(field -> field.kind() == FieldKind.VARIABLE && !same(field, values.get(field.id())));
        boolean newLine =
                snapshot.envelope().version().line() != envelope.version().line();
        for (FieldData field : snapshot.fields()) {
            if (field.kind() == FieldKind.MAP) {
                List<MapBody.Change> changes = difference(maps.getOrDefault(field.id(), Map.of()), field);
                if (!changes.isEmpty()) {
                    differences.add(new FieldData(
                            field.id(), field.kind(), field.viewers(), new MapBody(false, changes).encode()));
                }
            } else if (field.kind() == FieldKind.VARIABLE
                    ? variablesDiffer
                    : newLine || !same(field, values.get(field.id()))) {
                differences.add(field);
            }
        }
        EntityChange change = advance(
                new Delta(snapshot.envelope(), envelope.version(), variablesDiffer, differences, snapshot.events()),
                true);
        lastEvent = snapshot.lastEvent();
        return change;
    }

    /** Returns the frame of the whole state, as one client may see it. */
    byte[] snapshotFor(Feed feed) {
        if (isCommonTo(feed) && commonFrame != null) {
            return commonFrame;
        }
        List<FieldData> fields = EntityChange.visible(values.values(), feed.player(), envelope.owner());
        if (feed.getsMaps()) {
            maps.forEach((id, contents) -> fields.add(new FieldData(
                    id, FieldKind.MAP, Viewers.EVERYONE, MapBody.of(contents).encode())));
        }
        byte[] frame =
                Wire.frame(new Snapshot(EntityChange.forClients(envelope), blueprint, fields, lastEvent, List.of()));
        commonFrame = isCommonTo(feed) ? frame : commonFrame;
        return frame;
    }

    private boolean isCommonTo(Feed feed) {
        return !restricted && feed.getsMaps();
    }

    private EntityChange advance(Delta delta, boolean whole) {
        Envelope before = envelope;
        List<FieldData> variablesBefore = restricted ? variables() : null;
        store(delta.fields());
        envelope = delta.envelope();
        if (envelope.version().line() != before.version().line()) {
            lastEvent = 0;
        }
        List<RpcEvent> fresh = new ArrayList<>();
        for (RpcEvent event : delta.events()) {
            if (event.number() > lastEvent) {
                lastEvent = event.number();
                fresh.add(event);
            }
        }
        return new EntityChange(before, delta, fresh, whole, variablesBefore, restricted ? variables() : null);
    }

    private void store(List<FieldData> fields) {
        // Decoded first, so that a bad body changes nothing.
        List<@Nullable MapBody> bodies = new ArrayList<>(fields.size());
        for (FieldData field : fields) {
            bodies.add(field.kind() == FieldKind.MAP ? MapBody.decode(field.body()) : null);
        }
        for (int i = 0; i < fields.size(); i++) {
            FieldData field = fields.get(i);
            MapBody body = bodies.get(i);
            if (body != null) {
                body.applyTo(maps.computeIfAbsent(field.id(), absent -> new LinkedHashMap<>()));
            } else {
                values.put(field.id(), field);
                restricted |= field.viewers().scope() != Viewers.Scope.EVERYONE;
            }
        }

        commonFrame = null;
    }

    private List<FieldData> variables() {
        return values.values().stream()
                .filter(field -> field.kind() == FieldKind.VARIABLE)
                .toList();
    }

    private static boolean same(FieldData one, @Nullable FieldData other) {
        return other != null && one.viewers().equals(other.viewers()) && Arrays.equals(one.body(), other.body());
    }

    private static List<MapBody.Change> difference(Map<Bytes, byte[]> held, FieldData whole) {
        Map<Bytes, byte[]> target = new LinkedHashMap<>();
        MapBody.decode(whole.body()).applyTo(target);
        List<MapBody.Change> changes = new ArrayList<>();
        held.keySet().stream()
                .filter(key -> !target.containsKey(key))
                .forEach(key -> changes.add(new MapBody.Change(key, null)));
        target.forEach((key, value) -> {
            if (!Arrays.equals(value, held.get(key))) {
                changes.add(new MapBody.Change(key, value));
            }
        });
        return changes;
    }
}

package dev.replicheck.runtime.internal.gateway;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.wire.Blueprint;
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
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An entity as a gateway holds it: its envelope, and its fields as bytes. */
final class CachedEntity {
    /** The clients that follow it. */
    final Map<Feed, Feed.Holding> holders = new LinkedHashMap<>();

    private byte[] blueprint;
    // Each field as it last came. A map's contents are kept apart, by key.
    private final Map<Integer, FieldData> fields = new TreeMap<>();
    private final Map<Integer, Map<Bytes, byte[]>> maps = new TreeMap<>();
    private Envelope envelope;
    private long lastEvent;

    private byte @Nullable [] publicFrame;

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

    boolean isContinuedBy(Snapshot snapshot) {
        return snapshot.continues(blueprint, envelope.version());
    }

    EntityChange apply(Delta delta) {
        return advance(delta.after(envelope), delta.fields(), delta.events(), EntityChange.Source.DELTA);
    }

    /** Takes a whole state, and returns only how it differs from the one before. */
    EntityChange apply(Snapshot snapshot) {
        boolean redeclared = !Arrays.equals(blueprint, snapshot.blueprint());
        if (redeclared) {
            blueprint = snapshot.blueprint();
            fields.clear();
            maps.clear();
        }
        List<FieldData> differences = new ArrayList<>();
        boolean newLine =
                snapshot.envelope().version().line() != envelope.version().line();
        for (FieldData field : snapshot.fields()) {
            FieldData held = fields.get(field.id());
            boolean reshown = held == null || !held.viewers().equals(field.viewers());
            if (field.kind() == FieldKind.MAP) {
                List<MapBody.Change> changes = difference(maps.getOrDefault(field.id(), Map.of()), field);
                if (reshown || !changes.isEmpty()) {
                    differences.add(new FieldData(
                            field.id(), field.kind(), field.viewers(), new MapBody(false, changes).encode()));
                }
            } else if (held == null
                    || reshown
                    || (newLine && field.kind() == FieldKind.SAMPLED)
                    || !Arrays.equals(held.body(), field.body())) {
                differences.add(field);
            }
        }
        EntityChange change = advance(
                snapshot.envelope(),
                differences,
                snapshot.events(),
                redeclared ? EntityChange.Source.OTHER_BUILD : EntityChange.Source.SNAPSHOT);
        lastEvent = snapshot.lastEvent();
        return change;
    }

    /** Returns a field's whole state, as a client is sent it. */
    FieldData whole(int id) {
        FieldData field = requireNonNull(fields.get(id));
        Map<Bytes, byte[]> contents = maps.get(id);
        return new FieldData(
                id,
                field.kind(),
                Viewers.EVERYONE,
                contents == null ? field.body() : MapBody.of(contents).encode());
    }

    /**
     * Returns the frame of the whole state, as one client may see it.
     *
     * @param following the RPCs that the client is sent next, and must not take for ones from before its time
     */
    byte[] snapshotFor(Feed feed, List<RpcEvent> following) {
        List<Integer> visible = new ArrayList<>(fields.size());
        boolean isPublic = feed.getsMaps() && following.isEmpty();
        for (FieldData field : fields.values()) {
            if (field.viewers().includes(feed.player(), envelope.owner())
                    && (field.kind() != FieldKind.MAP || feed.getsMaps())) {
                visible.add(field.id());
                isPublic &= field.viewers().scope() == Viewers.Scope.EVERYONE;
            }
        }
        if (isPublic && publicFrame != null) {
            return publicFrame;
        }
        byte[] frame = Wire.frame(new Snapshot(
                new Envelope(id(), envelope.version(), envelope.tick(), envelope.owner(), null),
                blueprint,
                visible.stream().map(this::whole).toList(),
                following.isEmpty() ? lastEvent : following.get(0).number() - 1,
                List.of()));
        publicFrame = isPublic ? frame : publicFrame;
        return frame;
    }

    private EntityChange advance(
            Envelope next, List<FieldData> changed, List<RpcEvent> events, EntityChange.Source source) {
        Envelope before = envelope;
        List<EntityChange.Touched> touched = store(changed);
        envelope = next;
        if (!Objects.equals(before.owner(), next.owner())) {
            addOwnersFields(touched);
        }
        if (next.version().line() != before.version().line()) {
            lastEvent = 0;
        }
        List<RpcEvent> fresh = events.isEmpty() ? events : new ArrayList<>();
        for (RpcEvent event : events) {
            if (event.number() > lastEvent) {
                lastEvent = event.number();
                fresh.add(event);
            }
        }
        return new EntityChange(this, before, touched, fresh, source);
    }

    /** Adds the fields that have not changed, yet pass from one player to another. */
    private void addOwnersFields(List<EntityChange.Touched> touched) {
        Set<Integer> changed = new HashSet<>();
        touched.forEach(it -> changed.add(it.field().id()));
        for (FieldData field : fields.values()) {
            if (field.viewers().equals(Viewers.OWNER) && !changed.contains(field.id())) {
                touched.add(new EntityChange.Touched(field, Viewers.OWNER, false));
            }
        }
    }

    private List<EntityChange.Touched> store(List<FieldData> changed) {
        // Decoded first, so that a bad body changes nothing.
        List<@Nullable MapBody> bodies = new ArrayList<>(changed.size());
        for (FieldData field : changed) {
            bodies.add(field.kind() == FieldKind.MAP ? MapBody.decode(field.body()) : null);
        }
        List<EntityChange.Touched> touched = new ArrayList<>(changed.size());
        for (int i = 0; i < changed.size(); i++) {
            FieldData field = changed.get(i);
            MapBody body = bodies.get(i);
            FieldData old = fields.put(
                    field.id(),
                    body == null ? field : new FieldData(field.id(), field.kind(), field.viewers(), Bytes.NONE));
            if (body != null) {
                body.applyTo(maps.computeIfAbsent(field.id(), absent -> new LinkedHashMap<>()));
            }
            boolean onlyReshown = old != null
                    && !Objects.equals(old.viewers(), field.viewers())
                    && (body == null
                            ? Arrays.equals(old.body(), field.body())
                            : body.changes().isEmpty());
            touched.add(new EntityChange.Touched(field, old == null ? Viewers.WORKERS : old.viewers(), !onlyReshown));
        }
        publicFrame = null;
        return touched;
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

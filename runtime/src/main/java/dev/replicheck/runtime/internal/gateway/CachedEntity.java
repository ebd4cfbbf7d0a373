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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An entity as a gateway holds it: its envelope, and its fields as bytes. */
final class CachedEntity {
    /** One field as it last came. A map's entries are kept by key, and then it has no body. */
    private static final class Field {
        FieldKind kind = FieldKind.HIDDEN;
        Viewers viewers = Viewers.WORKERS;
        byte[] body = Bytes.NONE;

        @Nullable
        Map<Bytes, byte[]> contents;
    }

    private static final byte[][] NO_ENTRIES = {};

    /** Where {@link Interest} has filed it. */
    Interest.@Nullable Place place;

    /** Whether its holders are to be looked at in the next review of {@link Views}. */
    boolean hasMoved;

    private final Set<Feed.Holding> holders = new LinkedHashSet<>(0);
    // Listed anew only when they are next gone through, or a spawn for n clients would copy n arrays.
    private Feed.Holding @Nullable [] listedHolders;
    private byte[] blueprint;
    private final Map<Integer, Field> fields = new TreeMap<>();
    private Envelope envelope;
    private long lastEvent;
    private byte @Nullable [] publicFrame;

    CachedEntity(Snapshot snapshot) {
        blueprint = snapshot.blueprint();
        envelope = snapshot.envelope();
        lastEvent = snapshot.lastEvent();
        store(snapshot.fields(), null);
    }

    EntityId id() {
        return envelope.id();
    }

    String name() {
        return Blueprint.nameIn(blueprint);
    }

    Envelope envelope() {
        return envelope;
    }

    /** Returns the clients that follow it at this instant, oldest first. */
    Feed.Holding[] holders() {
        if (listedHolders == null) {
            listedHolders = holders.toArray(new Feed.Holding[0]);
        }
        return listedHolders;
    }

    void addHolder(Feed.Holding holding) {
        holders.add(holding);
        listedHolders = null;
    }

    void removeHolder(Feed.Holding holding) {
        holders.remove(holding);
        listedHolders = null;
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
        }
        List<FieldData> differences = new ArrayList<>();
        boolean newLine =
                snapshot.envelope().version().line() != envelope.version().line();
        for (FieldData field : snapshot.fields()) {
            Field held = fields.get(field.id());
            boolean reshown = held == null || !Objects.equals(held.viewers, field.viewers());
            if (field.kind() == FieldKind.MAP) {
                byte[][] changes = difference(held == null || held.contents == null ? Map.of() : held.contents, field);
                if (reshown || changes.length > 0) {
                    differences.add(new FieldData(
                            field.id(), field.kind(), field.viewers(), MapBody.join(false, changes, changes.length)));
                }
            } else if (held == null
                    || reshown
                    || (newLine && field.kind() == FieldKind.SAMPLED)
                    || !Arrays.equals(held.body, field.body())) {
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
        Field field = requireNonNull(fields.get(id));
        Map<Bytes, byte[]> map = field.contents;
        byte[] body = map == null ? field.body : MapBody.join(true, map.values().toArray(NO_ENTRIES), map.size());
        return new FieldData(id, field.kind, Viewers.EVERYONE, body);
    }

    /**
     * Returns the frame of the whole state, as one client may see it.
     *
     * @param following the RPCs that the client is sent next, and must not take for ones from before its time
     */
    byte[] snapshotFor(Feed feed, List<RpcEvent> following) {
        boolean isPublic = feed.getsMaps && following.isEmpty();
        for (Field field : fields.values()) {
            isPublic &= field.viewers.scope() == Viewers.Scope.EVERYONE || !isSentTo(feed, field);
        }
        if (isPublic && publicFrame != null) {
            return publicFrame;
        }
        List<FieldData> visible = new ArrayList<>(fields.size());
        fields.forEach((id, field) -> {
            if (isSentTo(feed, field)) {
                visible.add(whole(id));
            }
        });
        byte[] frame = Wire.frame(new Snapshot(
                new Envelope(id(), envelope.version(), envelope.tick(), envelope.owner(), null),
                blueprint,
                visible,
                following.isEmpty() ? lastEvent : following.get(0).number() - 1,
                List.of()));
        publicFrame = isPublic ? frame : publicFrame;
        return frame;
    }

    private boolean isSentTo(Feed feed, Field field) {
        return field.viewers.includes(feed.player, envelope.owner()) && (field.kind != FieldKind.MAP || feed.getsMaps);
    }

    private EntityChange advance(
            Envelope next, List<FieldData> changed, List<RpcEvent> events, EntityChange.Source source) {
        Envelope before = envelope;
        EntityChange change = new EntityChange(this, before, next, changed, source);
        store(changed, change);
        envelope = next;
        if (change.hasNewOwner) {
            change.addUnchanged(ownersFieldsBut(changed));
        }
        if (next.version().line() != before.version().line()) {
            lastEvent = 0;
        }
        for (int i = 0; i < events.size(); i++) {
            if (events.get(i).number() > lastEvent) {
                lastEvent = events.get(i).number();
                change.add(events.get(i));
            }
        }
        return change;
    }

    private List<FieldData> ownersFieldsBut(List<FieldData> changed) {
        Set<Integer> ids = new HashSet<>();
        changed.forEach(field -> ids.add(field.id()));
        List<FieldData> others = new ArrayList<>();
        fields.forEach((id, field) -> {
            if (field.viewers.scope() == Viewers.Scope.OWNER && !ids.contains(id)) {
                others.add(new FieldData(id, field.kind, field.viewers, field.body));
            }
        });
        return others;
    }

    private void store(List<FieldData> changed, @Nullable EntityChange change) {
        // Decoded first, so that a bad body changes nothing.
        byte[][][] bodies = new byte[changed.size()][][];
        for (int i = 0; i < bodies.length; i++) {
            FieldData data = changed.get(i);
            bodies[i] = data.kind() == FieldKind.MAP ? MapBody.split(data.body()) : NO_ENTRIES;
        }
        for (int i = 0; i < bodies.length; i++) {
            FieldData data = changed.get(i);
            boolean isMap = data.kind() == FieldKind.MAP;
            Field held = fields.get(data.id());
            Field field = held != null ? held : new Field();
            if (change != null) {
                boolean differs = held == null
                        || field.viewers.equals(data.viewers())
                        || (isMap ? bodies[i].length > 0 : !Arrays.equals(field.body, data.body()));
                change.note(data, field.viewers, differs);
            }
            if (held == null) {
                fields.put(data.id(), field);
            }
            field.kind = data.kind();
            field.viewers = data.viewers();
            field.body = isMap ? Bytes.NONE : data.body();
            if (isMap) {
                Map<Bytes, byte[]> kept = MapBody.isWhole(data.body()) ? null : field.contents;
                field.contents = apply(bodies[i], kept != null ? kept : new LinkedHashMap<>());
            }
        }
        publicFrame = null;
    }

    private static Map<Bytes, byte[]> apply(byte[][] entries, Map<Bytes, byte[]> contents) {
        for (byte[] entry : entries) {
            Bytes key = new Bytes(MapBody.keyOf(entry));
            if (MapBody.isRemoval(entry)) {
                contents.remove(key);
            } else {
                contents.put(key, entry);
            }
        }
        return contents;
    }

    private static byte[][] difference(Map<Bytes, byte[]> held, FieldData whole) {
        Map<Bytes, byte[]> target = apply(MapBody.split(whole.body()), new LinkedHashMap<>());
        List<byte[]> changes = new ArrayList<>();
        for (Bytes key : held.keySet()) {
            if (!target.containsKey(key)) {
                changes.add(MapBody.entry(key.array(), null));
            }
        }
        target.forEach((key, entry) -> {
            if (!Arrays.equals(entry, held.get(key))) {
                changes.add(entry);
            }
        });
        return changes.toArray(NO_ENTRIES);
    }
}

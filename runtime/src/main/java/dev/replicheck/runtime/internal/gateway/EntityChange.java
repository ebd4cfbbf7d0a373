package dev.replicheck.runtime.internal.gateway;

import dev.replicheck.runtime.internal.backlog.MergedDelta;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.FieldKind;
import dev.replicheck.runtime.internal.wire.MapBody;
import dev.replicheck.runtime.internal.wire.RpcEvent;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.runtime.internal.wire.Wire;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An entity's latest step, to be cut to size for each client that holds it. No client is told the position or the reach,
 * nor who else gets a field or an RPC. Those that are in no special audience share one delta and one frame.
 */
final class EntityChange {
    /**
     * A field that may pass from some clients to others.
     *
     * @param differs false if only the audience has changed
     */
    private record Reshown(Viewers before, boolean differs) {}

    /** What a step was worked out from. */
    enum Source {
        DELTA,
        SNAPSHOT,
        /** A whole state in other declarations, in which ids and bytes mean something else. No delta leads there. */
        OTHER_BUILD
    }

    final Envelope before;
    final Source source;
    final boolean hasNewOwner;

    private final CachedEntity entity;
    private final Envelope after;
    // The fields' changes, each with its present audience.
    private List<FieldData> fields;
    // Most steps have none of these.

    private List<RpcEvent> events = List.of();
    private @Nullable Map<Integer, Reshown> reshown;
    private @Nullable List<Viewers> special;
    // Whether every field is for everyone, and was before.
    private boolean isPublic = true;

    private @Nullable Delta common;
    private byte @Nullable [] commonFrame;
    private @Nullable Map<Integer, MapBody> bodies;

    /** Begins to describe the step that {@code entity} is taking. Each of the fields is then to be noted. */
    EntityChange(CachedEntity entity, Envelope before, Envelope after, List<FieldData> fields, Source source) {
        this.entity = entity;
        this.before = before;
        this.after = after;
        this.fields = fields;
        this.source = source;
        hasNewOwner = !Objects.equals(before.owner(), after.owner());
    }

    void note(FieldData field, Viewers viewersBefore, boolean differs) {
        if (field.viewers().scope() == Viewers.Scope.EVERYONE && viewersBefore.scope() == Viewers.Scope.EVERYONE) {
            return;
        }
        isPublic = false;
        noteIfSpecial(field.viewers());
        if (!differs || !Objects.equals(viewersBefore, field.viewers())) {
            noteIfSpecial(viewersBefore);
            reshown = reshown != null ? reshown : new HashMap<>();
            reshown.put(field.id(), new Reshown(viewersBefore, differs));
        }
    }

    /** Adds fields that pass to the new owner as they are. */
    void addUnchanged(List<FieldData> unchanged) {
        fields = new ArrayList<>(fields);
        fields.addAll(unchanged);
        unchanged.forEach(field -> note(field, field.viewers(), false));
    }

    void add(RpcEvent event) {
        events = events.isEmpty() ? new ArrayList<>() : events;
        events.add(event);
        noteIfSpecial(event.viewers());
    }

    /** Returns the RPCs that a player is to run. */
    static List<RpcEvent> heardBy(String player, @Nullable String owner, List<RpcEvent> events) {
        if (events.isEmpty()) {
            return events;
        }
        List<RpcEvent> heard = new ArrayList<>();
        for (RpcEvent event : events) {
            if (event.viewers().includes(player, owner)) {
                heard.add(new RpcEvent(
                        event.number(),
                        event.tick(),
                        event.rpc(),
                        Viewers.EVERYONE,
                        event.toGhosts(),
                        event.caller(),
                        event.arguments()));
            }
        }
        return heard;
    }

    List<RpcEvent> events() {
        return events;
    }

    /** Returns whether the owner or the reach has changed. */
    boolean isReaddressed() {
        return hasNewOwner || !Objects.equals(before.reach(), after.reach());
    }

    /** Returns what a client that holds {@code base} is sent, or null if the step holds nothing for it. */
    @Nullable
    Delta deltaFor(Feed feed, EntityVersion base) {
        boolean ordinary = feed.getsMaps && (special == null || !isInAny(special, feed.player));
        if (ordinary && common != null && Objects.equals(common.base(), base)) {
            return common;
        }
        List<FieldData> seen = isPublic && feed.getsMaps ? fields : fieldsFor(feed);
        List<RpcEvent> heard = heardBy(feed.player, after.owner(), events);
        // After a whole state even an empty step is sent: the client may hold a version that this gateway never saw.
        if (source == Source.DELTA && seen.isEmpty() && heard.isEmpty() && !hasNewOwner) {
            return null;
        }
        Envelope news =
                new Envelope(after.id(), after.version(), after.tick(), hasNewOwner ? after.owner() : null, null);
        Delta delta = new Delta(news, base, hasNewOwner, seen, heard);
        if (ordinary) {
            common = delta;
            commonFrame = null;
        }
        return delta;
    }

    /** Encodes what {@link #deltaFor} has just returned. */
    @SuppressWarnings("ReferenceEquality") // It asks whether this is the shared one, not an equal one.
    byte[] frameOf(Delta delta) {
        if (delta != common) {
            return Wire.frame(delta);
        }
        if (commonFrame == null) {
            commonFrame = Wire.frame(delta);
        }
        return commonFrame;
    }

    /** Decodes a map of such a delta, once for all the clients that lag. */
    MapBody bodyOf(FieldData map) {
        if (bodies == null) {
            bodies = new HashMap<>();
        }
        // A map is sent in two forms at most: as its changes, and whole.
        int form = MapBody.isWhole(map.body()) ? ~map.id() : map.id();
        return bodies.computeIfAbsent(form, absent -> MergedDelta.DECODE.apply(map));
    }

    private List<FieldData> fieldsFor(Feed feed) {
        List<FieldData> seen = new ArrayList<>(fields.size());
        for (FieldData field : fields) {
            if (field.kind() == FieldKind.MAP && !feed.getsMaps) {
                continue;
            }
            Reshown was = reshown == null ? null : reshown.get(field.id());
            boolean saw = (was == null ? field.viewers() : was.before).includes(feed.player, before.owner());
            boolean sees = field.viewers().includes(feed.player, after.owner());
            if (sees && !saw) {
                seen.add(entity.whole(field.id()));
            } else if (saw && !sees) {
                seen.add(new FieldData(field.id(), FieldKind.HIDDEN, Viewers.EVERYONE, Bytes.NONE));
            } else if (sees && (was == null || was.differs)) {
                seen.add(new FieldData(field.id(), field.kind(), Viewers.EVERYONE, field.body()));
            }
        }
        return seen;
    }

    private boolean isInAny(List<Viewers> audiences, String player) {
        for (Viewers viewers : audiences) {
            if (viewers.includes(player, before.owner()) || viewers.includes(player, after.owner())) {
                return true;
            }
        }
        return false;
    }

    private void noteIfSpecial(Viewers viewers) {
        if (viewers.scope() == Viewers.Scope.OWNER || viewers.scope() == Viewers.Scope.CHOSEN) {
            special = special != null ? special : new ArrayList<>();
            special.add(viewers);
        }
    }
}

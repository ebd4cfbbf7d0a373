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
     * A field that some client may have to hear of.
     *
     * @param field its change, with its present audience
     * @param differs false if only the audience has changed
     */
    record Touched(FieldData field, Viewers viewersBefore, boolean differs) {}

    /** What a step was worked out from. */
    enum Source {
        DELTA,
        SNAPSHOT,
        /** A whole state in other declarations, in which ids and bytes mean something else. No delta leads there. */
        OTHER_BUILD
    }

    private final CachedEntity entity;
    private final Envelope before;
    private final List<Touched> touched;
    private final List<RpcEvent> events;
    private final Source source;
    private final List<Viewers> special = new ArrayList<>(0);

    private @Nullable Delta common;
    private byte @Nullable [] commonFrame;
    private @Nullable Map<Integer, MapBody> bodies;

    /** Describes the step that {@code entity} has just taken. */
    EntityChange(CachedEntity entity, Envelope before, List<Touched> touched, List<RpcEvent> events, Source source) {
        this.entity = entity;
        this.before = before;
        this.touched = touched;
        this.events = events;
        this.source = source;
        for (Touched each : touched) {
            noteIfSpecial(each.field().viewers());
            noteIfSpecial(each.viewersBefore());
        }
        for (RpcEvent event : events) {
            noteIfSpecial(event.viewers());
        }
    }

    /** Returns the RPCs that a player is to run. */
    static List<RpcEvent> heardBy(String player, @Nullable String owner, List<RpcEvent> events) {
        List<RpcEvent> heard = events.isEmpty() ? events : new ArrayList<>();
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

    Source source() {
        return source;
    }

    Envelope before() {
        return before;
    }

    List<RpcEvent> events() {
        return events;
    }

    /** Returns whether the owner or the reach has changed. */
    boolean isReaddressed() {
        return hasNewOwner()
                || !Objects.equals(before.reach(), entity.envelope().reach());
    }

    /** Returns what a client that holds {@code base} is sent, or null if the step holds nothing for it. */
    @Nullable
    Delta deltaFor(Feed feed, EntityVersion base) {
        Envelope after = entity.envelope();
        boolean ordinary = isOrdinary(feed);
        if (ordinary && common != null && common.base().equals(base)) {
            return common;
        }
        List<FieldData> fields = fieldsFor(feed);
        List<RpcEvent> heard = heardBy(feed.player(), after.owner(), events);
        // After a whole state even an empty step is sent: the client may hold a version that this gateway never saw.
        if (source == Source.DELTA && fields.isEmpty() && heard.isEmpty() && !hasNewOwner()) {
            return null;
        }
        Envelope news =
                new Envelope(after.id(), after.version(), after.tick(), hasNewOwner() ? after.owner() : null, null);
        Delta delta = new Delta(news, base, hasNewOwner(), fields, heard);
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
        List<FieldData> fields = new ArrayList<>(touched.size());
        for (Touched each : touched) {
            FieldData field = each.field();
            if (field.kind() == FieldKind.MAP && !feed.getsMaps()) {
                continue;
            }
            boolean saw = each.viewersBefore().includes(feed.player(), before.owner());
            boolean sees =
                    field.viewers().includes(feed.player(), entity.envelope().owner());
            if (sees && !saw) {
                fields.add(entity.whole(field.id()));
            } else if (saw && !sees) {
                fields.add(new FieldData(field.id(), FieldKind.HIDDEN, Viewers.EVERYONE, Bytes.NONE));
            } else if (sees && each.differs()) {
                fields.add(new FieldData(field.id(), field.kind(), Viewers.EVERYONE, field.body()));
            }
        }
        return fields;
    }

    private boolean isOrdinary(Feed feed) {
        for (Viewers viewers : special) {
            if (viewers.includes(feed.player(), before.owner())
                    || viewers.includes(feed.player(), entity.envelope().owner())) {
                return false;
            }
        }
        return feed.getsMaps();
    }

    private boolean hasNewOwner() {
        return !Objects.equals(before.owner(), entity.envelope().owner());
    }

    private void noteIfSpecial(Viewers viewers) {
        if (viewers.scope() == Viewers.Scope.OWNER || viewers.scope() == Viewers.Scope.CHOSEN) {
            special.add(viewers);
        }
    }
}

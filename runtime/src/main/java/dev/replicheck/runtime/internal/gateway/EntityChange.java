package dev.replicheck.runtime.internal.gateway;

import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.FieldKind;
import dev.replicheck.runtime.internal.wire.RpcEvent;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.runtime.internal.wire.Wire;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One step of an entity, to be cut to size for each client that holds it. Clients that see the same share one frame. */
final class EntityChange {
    private final Envelope before;
    private final Delta delta;
    private final List<RpcEvent> events;
    private final boolean whole;
    private final @Nullable List<FieldData> variablesBefore;
    private final @Nullable List<FieldData> variablesAfter;
    private final boolean sameForAll;

    private byte @Nullable [] commonFrame;

    /**
     * Describes a step.
     *
     * @param whole whether it is the difference to a whole state
     * @param variablesBefore null if every client sees every variable, and so is {@code variablesAfter}
     */
    EntityChange(
            Envelope before,
            Delta delta,
            List<RpcEvent> events,
            boolean whole,
            @Nullable List<FieldData> variablesBefore,
            @Nullable List<FieldData> variablesAfter) {
        this.before = before;
        this.delta = delta;
        this.events = events;
        this.whole = whole;
        this.variablesBefore = variablesBefore;
        this.variablesAfter = variablesAfter;
        boolean allHearAll = true;
        for (RpcEvent event : events) {
            allHearAll &= event.viewers().scope() == Viewers.Scope.EVERYONE;
        }
        sameForAll = variablesAfter == null && allHearAll;
    }

    /** Returns the fields that a player may see, without saying who else may. */
    static List<FieldData> visible(Collection<FieldData> fields, String player, @Nullable String owner) {
        List<FieldData> visible = new ArrayList<>();
        for (FieldData field : fields) {
            if (field.viewers().includes(player, owner)) {
                visible.add(new FieldData(field.id(), field.kind(), Viewers.EVERYONE, field.body()));
            }
        }
        return visible;
    }

    /** Returns an envelope without the position, which only gateways and workers go by. */
    static Envelope forClients(Envelope envelope) {
        return new Envelope(envelope.id(), envelope.version(), envelope.tick(), envelope.owner(), null);
    }

    Envelope before() {
        return before;
    }

    /** Returns the frame that a client that holds {@code base} is sent, or null if the step holds nothing for it. */
    byte @Nullable [] frameFor(Feed feed, EntityVersion base) {
        boolean shared = sameForAll && feed.getsMaps() && base.equals(before.version());
        if (shared && commonFrame != null) {
            return commonFrame;
        }
        String owner = delta.envelope().owner();
        List<FieldData> fields = new ArrayList<>();
        boolean allVariables = delta.allVariables();
        if (variablesBefore != null && variablesAfter != null) {
            List<FieldData> now = visible(variablesAfter, feed.player(), owner);
            allVariables = !sameValues(now, visible(variablesBefore, feed.player(), before.owner()));
            fields.addAll(allVariables ? now : List.of());
        }
        for (FieldData field : delta.fields()) {
            if (field.kind() == FieldKind.MAP
                    ? feed.getsMaps()
                    : field.kind() == FieldKind.SAMPLED || variablesAfter == null) {
                fields.add(field);
            }
        }
        List<RpcEvent> heard = new ArrayList<>();
        for (RpcEvent event : events) {
            if (event.viewers().includes(feed.player(), owner)) {
                heard.add(event);
            }
        }
        // After a whole state even an empty step is sent: the client may hold a version that this gateway never saw.
        if (!whole && !allVariables && fields.isEmpty() && heard.isEmpty() && Objects.equals(owner, before.owner())) {
            return null;
        }
        byte[] frame = Wire.frame(new Delta(forClients(delta.envelope()), base, allVariables, fields, heard));
        commonFrame = shared ? frame : commonFrame;
        return frame;
    }

    private static boolean sameValues(List<FieldData> one, List<FieldData> other) {
        return one.size() == other.size()
                && IntStream.range(0, one.size())
                        .allMatch(i -> one.get(i).id() == other.get(i).id()
                                && Arrays.equals(one.get(i).body(), other.get(i).body()));
    }
}

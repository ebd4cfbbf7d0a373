package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.SyncHistory;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.internal.codec.Shape;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.schema.DeclaredMember;
import java.lang.reflect.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A map, variable or data set as its class declares it.
 *
 * @param name such as {@code Inventory.slots}, also in records
 * @param keys null unless it is a map
 * @param historyTicks 0 for none
 */
public record FieldLayout(
        Field field,
        String name,
        @Nullable ValueType<Object> keys,
        ValueType<Object> values,
        Audience audience,
        int historyTicks,
        boolean persisted,
        boolean needsPersistentEntity,
        List<String> formerNames) {
    private static final Logger LOG = LoggerFactory.getLogger(FieldLayout.class);
    private static final int MAX_HISTORY_TICKS = 1024;

    static FieldLayout of(String chunk, Field field, List<ValueType<Object>> types) {
        String name = chunk + "." + field.getName();
        boolean map = field.getType() == NetworkMap.class;
        VisibleTo visible = field.getAnnotation(VisibleTo.class);
        SyncHistory history = field.getAnnotation(SyncHistory.class);
        Persist persist = field.getAnnotation(Persist.class);
        if (visible != null && !map && field.getType() != NetworkVariable.class) {
            throw new IllegalArgumentException(
                    "a DataSet cannot have an audience: every client that holds the entity gets it");
        }
        if (history != null && field.getType() != NetworkVariable.class) {
            LOG.warn("@SyncHistory on {} is ignored: only a NetworkVariable keeps history", name);
            history = null;
        }
        if (history != null && (history.ticks() < 1 || history.ticks() > MAX_HISTORY_TICKS)) {
            throw new IllegalArgumentException(
                    "@SyncHistory keeps from 1 to " + MAX_HISTORY_TICKS + " ticks, not " + history.ticks());
        }
        return new FieldLayout(
                field,
                name,
                map ? types.get(0) : null,
                types.get(map ? 1 : 0),
                visible == null ? Audience.EVERYONE : visible.value(),
                history == null ? 0 : history.ticks(),
                persist != null,
                persist != null && !persist.optional(),
                persist == null ? List.of() : List.of(persist.formerly()));
    }

    /** Returns the shape of the values, after that of the keys if it is a map. */
    public List<Shape> shapes() {
        return keys == null ? List.of(values.shape()) : List.of(keys.shape(), values.shape());
    }

    String shapesText() {
        return (keys == null ? "" : "a map of " + keys.shape() + " => ") + values.shape();
    }

    DeclaredMember declare(List<String> traits) {
        DeclaredMember.Kind kind = keys == null ? DeclaredMember.Kind.VARIABLE : DeclaredMember.Kind.MAP;
        return new DeclaredMember(kind, field.getName(), formerNames, shapes(), persisted, audience, traits);
    }
}

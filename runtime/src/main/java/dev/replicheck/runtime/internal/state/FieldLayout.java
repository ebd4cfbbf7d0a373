package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.SyncHistory;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.internal.codec.ValueType;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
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

    static FieldLayout of(String chunk, List<String> formerChunks, Field field, List<ValueType<Object>> types) {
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
                persist == null ? List.of() : formerNames(chunk, formerChunks, field.getName(), persist));
    }

    /** Every name that the field can have been saved under, since it and its component can each be renamed. */
    private static List<String> formerNames(String chunk, List<String> formerChunks, String field, Persist persist) {
        List<String> names = new ArrayList<>();
        for (String owner :
                Stream.concat(Stream.of(chunk), formerChunks.stream()).toList()) {
            names.add(owner + "." + field);
            Arrays.stream(persist.formerly())
                    .forEach(former -> names.add(former.contains(".") ? former : owner + "." + former));
        }
        return names.stream().skip(1).distinct().toList();
    }

    String shape() {
        return name + ":" + (keys == null ? "" : keys.shape() + "=") + values.shape() + "@" + audience;
    }
}

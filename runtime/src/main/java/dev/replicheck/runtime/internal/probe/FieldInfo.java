package dev.replicheck.runtime.internal.probe;

import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.wire.FieldData;
import org.jspecify.annotations.Nullable;

/**
 * A replicated field of an entity.
 *
 * @param id as in {@link FieldData}
 * @param name such as {@code Inventory.slots}
 * @param keys a map's key type, or null for a variable or a data set
 * @param loose whether it is an unreliable or a throttled data set
 * @param persisted whether it is saved when the entity is persistent
 */
public record FieldInfo(
        int id, String name, @Nullable ValueType<?> keys, ValueType<?> values, boolean loose, boolean persisted) {}

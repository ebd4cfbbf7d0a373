package dev.replicheck.runtime.internal.probe;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.internal.codec.ValueType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An RPC as game code declared it.
 *
 * @param name such as {@code Inventory.give}
 * @param answer null unless its handler returns one
 * @param clients which clients may call it if it runs on the authority, and otherwise which of them run it
 */
public record DeclaredRpc(
        String name,

        List<ValueType<Object>> arguments,
        @Nullable ValueType<Object> answer,
        boolean toAuthority,
        Audience clients,
        boolean reliable,
        @Nullable Cap cap) {
    /** How many of one player's calls may run on one entity in any period of this length. */
    public record Cap(int calls, long periodNanos) {}
}

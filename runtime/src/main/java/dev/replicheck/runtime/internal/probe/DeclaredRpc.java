package dev.replicheck.runtime.internal.probe;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.internal.codec.ValueType;
import java.util.List;

/**
 * An RPC as game code declared it.
 *
 * @param name such as {@code Inventory.give}
 * @param clients which clients may call it if it runs on the authority, and otherwise which of them run it
 */
public record DeclaredRpc(
        String name,
        int id,
        List<ValueType<Object>> arguments,
        boolean toAuthority,
        Audience clients,
        boolean reliable) {}

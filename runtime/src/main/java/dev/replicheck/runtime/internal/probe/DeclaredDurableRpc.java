package dev.replicheck.runtime.internal.probe;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.codec.ValueType;

/**
 * The sending end of a durable RPC, as game code declared it.
 *
 * @param name such as {@code Bag.gift}
 */
public record DeclaredDurableRpc(String name, Class<? extends Component> target, ValueType<Object> argument) {}

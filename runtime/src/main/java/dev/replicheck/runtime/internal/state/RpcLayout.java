package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.internal.codec.ValueType;
import java.lang.reflect.Field;
import java.util.List;

/** An RPC as its class declares it. */
record RpcLayout(Field field, String name, List<ValueType<Object>> arguments) {
    String shape() {
        return name + arguments.stream().map(ValueType::shape).toList();
    }
}

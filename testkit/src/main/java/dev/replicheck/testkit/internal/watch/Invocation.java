package dev.replicheck.testkit.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.probe.DeclaredRpc;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An RPC with its arguments, which is all that a handler knows a call by. Equal ones cannot be told apart. Those of different builds are equal if they agree by name.
 */
record Invocation(DeclaredRpc rpc, Names names, List<Object> arguments) {
    /** Null for arguments that cannot be encoded, with which no call is ever made. */
    static @Nullable Invocation of(BuildFields build, DeclaredRpc rpc, Object[] arguments) {
        List<Object> frozen = new ArrayList<>(arguments.length);
        try {
            for (int i = 0; i < arguments.length; i++) {
                frozen.add(requireNonNull(WatchedField.freeze(rpc.arguments().get(i), arguments[i])));
            }
        } catch (RuntimeException e) {
            return null;
        }
        return new Invocation(rpc, build.namesOf(rpc), frozen);
    }

    /** No less than the bytes that it takes on the wire. */
    long weight() {
        return 64
                + arguments.stream()
                        .mapToLong(it -> it instanceof FrozenBytes encoded
                                ? encoded.bytes.array().length
                                : 16 + 3L * it.toString().length())
                        .sum();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Invocation that
                && names.overlaps(that.names)
                && arguments.size() == that.arguments.size()
                && IntStream.range(0, arguments.size())
                        .allMatch(i -> NamedValue.alike(arguments.get(i), that.arguments.get(i)));
    }

    @Override
    public int hashCode() {
        // Records, and the component's name, may differ between builds.
        return 31 * rpc.name().substring(rpc.name().lastIndexOf('.') + 1).hashCode()
                + arguments.stream()
                        .filter(it -> it instanceof String || it instanceof Number)
                        .mapToInt(Object::hashCode)
                        .sum();
    }

    @Override
    public String toString() {
        return IntStream.range(0, arguments.size())
                .mapToObj(i -> WatchedField.text(rpc.arguments().get(i), arguments.get(i)))
                .collect(Collectors.joining(", ", rpc.name() + "(", ")"));
    }
}

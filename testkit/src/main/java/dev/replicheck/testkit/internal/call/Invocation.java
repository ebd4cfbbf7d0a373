package dev.replicheck.testkit.internal.call;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.codec.TypeRef;
import dev.replicheck.runtime.internal.probe.DeclaredRpc;
import dev.replicheck.testkit.internal.schema.BuildFields;
import dev.replicheck.testkit.internal.schema.FrozenBytes;
import dev.replicheck.testkit.internal.schema.NamedValue;
import dev.replicheck.testkit.internal.schema.Names;
import dev.replicheck.testkit.internal.schema.WatchedField;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An RPC with its arguments, which is all that a handler knows a call by. Equal ones cannot be told apart. Those of
 * different builds are equal if they agree by name.
 */
public record Invocation(DeclaredRpc rpc, Names names, List<Object> arguments) {
    /** Null for arguments that cannot be encoded, with which no call is ever made. */
    public static @Nullable Invocation of(BuildFields build, DeclaredRpc rpc, Object[] arguments) {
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

    /** Whether a build has an RPC of this name, whose types can express the arguments. */
    public boolean isUnderstoodBy(BuildFields build) {
        List<TypeRef> types = build.typesOf(names, arguments.size());
        return types != null
                && IntStream.range(0, arguments.size())
                        .allMatch(i -> NamedValue.of(arguments.get(i)).fits(types.get(i), NamedValue.Loss.PARTS));
    }

    /** The call as it is sent to an authority of another build, without the parts of records that it does not know. */
    public Invocation narrowedTo(BuildFields build) {
        List<TypeRef> types = build.typesOf(names, arguments.size());
        List<Object> narrowed = new ArrayList<>(arguments);
        for (int i = 0; types != null && i < narrowed.size(); i++) {
            NamedValue named = NamedValue.of(narrowed.get(i));
            if (!(named instanceof NamedValue.Whole)) {
                narrowed.set(i, named.narrowedTo(types.get(i)));
            }
        }
        return new Invocation(rpc, names, narrowed);
    }

    /** No less than the bytes that it takes on the wire. */
    public long weight() {
        long bytes = 64;
        for (Object it : arguments) {
            bytes += it instanceof FrozenBytes encoded
                    ? encoded.bytes.array().length
                    : 16 + 3L * it.toString().length();
        }
        return bytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Invocation that && names.overlaps(that.names))) {
            return false;
        }
        int left = arguments.size();
        boolean areAlike = left == that.arguments.size();
        while (areAlike && --left >= 0) {
            areAlike = NamedValue.alike(arguments.get(left), that.arguments.get(left));
        }
        return areAlike;
    }

    @Override
    public int hashCode() {
        // Records, and the component's name, may differ between builds.
        int hash = rpc.name().substring(rpc.name().lastIndexOf('.') + 1).hashCode();
        for (Object it : arguments) {
            hash += it instanceof String || it instanceof Number ? it.hashCode() : 0;
        }
        return hash;
    }

    @Override
    public String toString() {
        return IntStream.range(0, arguments.size())
                .mapToObj(i -> WatchedField.text(rpc.arguments().get(i), arguments.get(i)))
                .collect(Collectors.joining(", ", rpc.name() + "(", ")"));
    }
}

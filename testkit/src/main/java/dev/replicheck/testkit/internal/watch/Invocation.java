package dev.replicheck.testkit.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.internal.probe.DeclaredRpc;
import dev.replicheck.runtime.internal.wire.Caller;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An RPC with its arguments, which is all that a handler knows a call by. Equal ones cannot be told apart. Those of
 * different builds are equal if they agree by name.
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

    /** Whether a call from the authority, to the chosen players or else to the RPC's audience, is for this one. */
    boolean isFor(@Nullable String player, @Nullable List<String> chosen, @Nullable String owner) {
        return player != null
                && (chosen != null ? chosen.contains(player) : FieldAudiences.admits(rpc.clients(), player, owner));
    }

    /** Whether someone may make this call to the authority, as far as one copy knows the owner. */
    boolean isAllowedTo(Caller caller, CopyWatch copy) {
        return !caller.player() || rpc.clients() == Audience.EVERYONE || isFor(caller.name(), null, copy.owner());
    }

    /** No less than the bytes that it takes on the wire. */
    long weight() {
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

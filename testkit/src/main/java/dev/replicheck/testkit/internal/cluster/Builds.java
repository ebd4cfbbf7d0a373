package dev.replicheck.testkit.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.internal.codec.TypeRef;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.testkit.internal.plan.Arguments;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The builds of the game that a cluster has met. Plans and reports number them in that order, and plans store the game's
 * own types by their codecs.
 */
final class Builds implements Arguments.Codec {
    final List<Game> known = new ArrayList<>();
    private Game current;
    private @Nullable Game previous;

    Builds(Game first) {
        current = add(first);
    }

    /** What a new worker or a joining player runs, unless the test says otherwise. */
    Game current() {
        return current;
    }

    /** The build that the current one replaced. */
    Game previous() {
        if (previous == null) {
            throw new IllegalStateException("There is nothing to roll back to, since no other build has been deployed");
        }
        return previous;
    }

    void makeCurrent(Game build) {
        if (add(build) != current) {
            previous = current;
            current = build;
        }
    }

    Game add(Game build) {
        if (!known.contains(requireNonNull(build, "build"))) {
            known.add(build);
        }
        return build;
    }

    String nameOf(Game build) {
        return "build " + (known.indexOf(add(build)) + 1);
    }

    @Override
    public byte @Nullable [] encode(Object value) {
        ValueType<Object> type = typeOf(value.getClass());
        return type == null ? null : type.encode(value);
    }

    @Override
    public @Nullable Object decode(Class<?> raw, byte[] bytes) {
        ValueType<Object> type = typeOf(raw);
        return type == null ? null : type.decode(bytes);
    }

    private @Nullable ValueType<Object> typeOf(Class<?> raw) {
        for (Game build : known) {
            try {
                return GameDefinition.of(build).newValueTypes().of(TypeRef.of(raw));
            } catch (IllegalArgumentException noCodec) {
                // Another build may have registered one.
            }
        }
        return null;
    }
}

package dev.replicheck.runtime.internal.wire;

import static dev.replicheck.runtime.internal.codec.Parts.put;
import static dev.replicheck.runtime.internal.codec.Parts.readConstant;
import static dev.replicheck.runtime.internal.codec.Parts.readStrings;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.ValueTooLargeException;
import dev.replicheck.runtime.internal.codec.Parts.Writable;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Which clients may hold an entity, see a field or hear an RPC. Workers always may. Players are in order. */
public record Viewers(Scope scope, List<String> players) implements Comparable<Viewers>, Writable {
    public static final Viewers EVERYONE = new Viewers(Scope.EVERYONE, List.of());
    public static final Viewers OWNER = new Viewers(Scope.OWNER, List.of());
    public static final Viewers WORKERS = new Viewers(Scope.WORKERS, List.of());

    private static final int MAX_PLAYERS = 1024;

    /** The kinds of audience. A state on the wire has the ordinal, and a record the name. */
    public enum Scope {
        EVERYONE,
        OWNER,
        WORKERS,
        CHOSEN
    }

    public static Viewers chosen(Collection<String> players) {
        return new Viewers(Scope.CHOSEN, List.copyOf(new TreeSet<>(players)));
    }

    /** Is {@link #chosen} for names that game code gives, to choose who sees {@code what}. */
    public static Viewers checked(Collection<String> players, String what) {
        Viewers chosen = chosen(players);
        if (chosen.players.size() > MAX_PLAYERS) {
            throw new ValueTooLargeException(what + " can be shown to " + MAX_PLAYERS + " players at most");
        }
        chosen.players.forEach(NameRule::requireValid);
        return chosen;
    }

    /** Returns an audience, in which {@code players} count if it is a chosen one. */
    public static Viewers of(Audience audience, Collection<String> players) {
        return switch (audience) {
            case EVERYONE -> EVERYONE;
            case OWNER -> OWNER;
            case WORKERS -> WORKERS;
            case CHOSEN -> chosen(players);
        };
    }

    public boolean includes(String player, @Nullable String owner) {
        return switch (scope) {
            case EVERYONE -> true;
            case OWNER -> player.equals(owner);
            case WORKERS -> false;
            case CHOSEN -> Collections.binarySearch(players, player) >= 0;
        };
    }

    // Written out because it is hot, and a record's own is slow until the last tier of the JIT has compiled it.
    @Override
    public boolean equals(@Nullable Object other) {
        return other == this || (other instanceof Viewers that && scope == that.scope && players.equals(that.players));
    }

    @Override
    public int hashCode() {
        return 31 * scope.name().hashCode() + players.hashCode();
    }

    // Being comparable keeps a table fast though players choose names that collide.
    @Override
    public int compareTo(Viewers other) {
        int order = scope != other.scope ? scope.compareTo(other.scope) : players.size() - other.players.size();
        for (int i = 0; order == 0 && i < players.size(); i++) {
            order = players.get(i).compareTo(other.players.get(i));
        }
        return order;
    }

    @Override
    public void write(ByteWriter out) {
        put(out, scope, players);
    }

    public static Viewers read(ByteReader in) {
        return new Viewers(readConstant(in, Scope.values()), readStrings(in));
    }
}

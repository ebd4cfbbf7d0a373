package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.codec.ValueTooLargeException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Which clients may hold an entity, see a field or hear an RPC. Workers always may. Players are in order. */
public record Viewers(Scope scope, List<String> players) implements Comparable<Viewers> {
    public static final Viewers EVERYONE = new Viewers(Scope.EVERYONE, List.of());
    public static final Viewers OWNER = new Viewers(Scope.OWNER, List.of());
    public static final Viewers WORKERS = new Viewers(Scope.WORKERS, List.of());

    private static final int MAX_PLAYERS = 1024;

    /** The kinds of audience. */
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

    // Being comparable keeps a table fast though players choose names that collide.
    @Override
    public int compareTo(Viewers other) {
        int order = scope != other.scope ? scope.compareTo(other.scope) : players.size() - other.players.size();
        for (int i = 0; order == 0 && i < players.size(); i++) {
            order = players.get(i).compareTo(other.players.get(i));
        }
        return order;
    }
}

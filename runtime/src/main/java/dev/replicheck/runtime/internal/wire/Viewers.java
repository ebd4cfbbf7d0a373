package dev.replicheck.runtime.internal.wire;

import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Which clients may see a field or hear an RPC. Workers always may. */
public record Viewers(Scope scope, List<String> players) {
    public static final Viewers EVERYONE = new Viewers(Scope.EVERYONE, List.of());
    public static final Viewers OWNER = new Viewers(Scope.OWNER, List.of());
    public static final Viewers WORKERS = new Viewers(Scope.WORKERS, List.of());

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

    public boolean includes(String player, @Nullable String owner) {
        return switch (scope) {
            case EVERYONE -> true;
            case OWNER -> player.equals(owner);
            case WORKERS -> false;
            case CHOSEN -> players.contains(player);
        };
    }
}

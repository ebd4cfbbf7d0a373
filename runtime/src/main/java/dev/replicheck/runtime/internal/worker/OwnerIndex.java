package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.internal.authority.Primary;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Primaries under the owner that each had when it was last filed, so that a login costs only what its player owns. */
final class OwnerIndex {
    private final Map<Primary, String> filed = new HashMap<>();
    private final Map<String, Set<Primary>> owned = new HashMap<>();

    /** Returns the present owner. Nobody is the empty name. */
    static String ownerOf(Primary primary) {
        return Objects.requireNonNullElse(primary.replica().owner(), "");
    }

    /** Files a primary under its present owner, and returns whether that is news. */
    boolean file(Primary primary) {
        String owner = ownerOf(primary);
        if (owner.equals(filed.get(primary))) {
            return false;
        }
        remove(primary);
        filed.put(primary, owner);
        return owned.computeIfAbsent(owner, absent -> new LinkedHashSet<>()).add(primary);
    }

    void remove(Primary primary) {
        String owner = filed.remove(primary);
        Set<Primary> all = owner == null ? null : owned.get(owner);
        if (all != null && all.remove(primary) && all.isEmpty()) {
            owned.remove(owner);
        }
    }

    @Nullable
    String filedUnder(Primary primary) {
        return filed.isEmpty() ? null : filed.get(primary);
    }

    List<Primary> ownedBy(String player) {
        Set<Primary> all = owned.get(player);
        return all == null ? List.of() : new ArrayList<>(all);
    }
}

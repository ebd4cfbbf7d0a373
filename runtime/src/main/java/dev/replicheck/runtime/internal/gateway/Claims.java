package dev.replicheck.runtime.internal.gateway;

import dev.replicheck.runtime.entity.EntityId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The entities that a client said in its hello that it holds, and has been told nothing about since. A claim earns nothing:
 * the entity is sent only if it would have been anyway. All that a claim decides is whether a despawn is due.
 *
 * <p>That despawn waits while anything is in doubt, since an entity that this gateway has yet to hear of may be the one
 * that the player looks out from, or the scope of others.
 */
final class Claims {
    private final Set<EntityId> open = new LinkedHashSet<>();
    private final Set<EntityId> doubts = new LinkedHashSet<>();
    private Iterator<EntityId> unexamined = Collections.emptyIterator();

    void begin(List<EntityId> claimed) {
        open.addAll(claimed);
        unexamined = claimed.iterator();
    }

    /** Returns the next of the open claims, each once. */
    List<EntityId> next(int most) {
        List<EntityId> batch = new ArrayList<>();
        while (batch.size() < most && unexamined.hasNext()) {
            EntityId id = unexamined.next();
            if (open.contains(id)) {
                batch.add(id);
            }
        }
        return batch;
    }

    boolean contains(EntityId id) {
        return open.contains(id);
    }

    /** Closes a claim, and returns whether there was one. */
    boolean take(EntityId id) {
        return open.remove(id);
    }

    /** Returns the entities of which it is not known here whether they exist. */
    Set<EntityId> doubts() {
        return doubts;
    }

    /** Closes all claims, and returns those that were open. */
    List<EntityId> settle() {
        List<EntityId> unfounded = List.copyOf(open);
        open.clear();
        return unfounded;
    }
}

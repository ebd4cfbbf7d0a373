package dev.replicheck.runtime.internal.authority;

import dev.replicheck.runtime.internal.game.Grid;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Member;
import dev.replicheck.runtime.math.Vec3;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which worker has which containers. Every worker works it out from the same list, and nothing unsafe follows if they differ. */
public final class Placement {
    // Leaving takes longer than entering, so that an entity on the margin is not ghosted and dropped in turns.
    private static final float KEEP_FACTOR = 1.5f;

    private final @Nullable Grid grid;
    // Those that accept entities, in the order of their names.
    private List<String> active = List.of();

    public Placement(@Nullable Grid grid) {
        this.grid = grid;
    }

    public void update(List<Member> current) {
        List<String> names = new ArrayList<>();
        for (Member member : current) {
            if (!member.draining()) {
                names.add(member.name());
            }
        }
        // Shorter names first puts worker-2 before worker-10.
        names.sort(
                (one, other) -> one.length() != other.length() ? one.length() - other.length() : one.compareTo(other));
        active = List.copyOf(names);
    }

    public boolean hasContainers() {
        return grid != null;
    }

    /** Returns the workers that accept entities, in the order of their names. */
    public List<String> active() {
        return active;
    }

    public boolean accepts(String worker) {
        return active.contains(worker);
    }

    /** Returns whether a worker is to hold a ghost of an entity at this position. */
    public boolean ghosts(String worker, @Nullable Vec3 position, boolean held) {
        if (grid == null || position == null) {
            return true;
        }
        int rank = active.indexOf(worker);
        // One that drains keeps its ghosts, for the actions that have yet to run there.
        return rank < 0
                ? held
                : grid.isNear(position, grid.ghostMargin() * (held ? KEEP_FACTOR : 1), rank, active.size());
    }

    /**
     * Returns the worker that should take an entity from {@code holder}, or null if it should stay. A call that placed it
     * outweighs its position, for as long as that worker accepts entities.
     */
    public @Nullable String successor(String holder, @Nullable Vec3 position, @Nullable String placedOn) {
        if (grid != null && position != null && placedOn != null && accepts(placedOn)) {
            return placedOn.equals(holder) ? null : placedOn;
        }
        if (grid == null
                || position == null
                || active.isEmpty()
                || grid.isNear(position, grid.handoverMargin(), active.indexOf(holder), active.size())) {
            return null;
        }
        return active.get(grid.workerAt(position, active.size()));
    }
}

package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.internal.game.Grid;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Member;
import dev.replicheck.runtime.math.Vec3;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which worker has which containers. Every worker works it out from the same list, and nothing unsafe follows if they differ. */
final class Placement {
    // Leaving takes longer than entering, so that an entity on the margin is not ghosted and dropped in turns.
    private static final float KEEP_FACTOR = 1.5f;

    private final @Nullable Grid grid;
    private final List<Member> members;
    private final List<Member> active;

    Placement(@Nullable Grid grid, List<Member> members) {
        this.grid = grid;
        this.members = members;
        // Shorter names first puts worker-2 before worker-10.
        active = members.stream()
                .filter(member -> !member.draining())
                .sorted(Comparator.comparingInt((Member member) -> member.name().length())
                        .thenComparing(Member::name))
                .toList();
    }

    List<Member> members() {
        return members;
    }

    /** Returns the members that accept entities, in the order of their names. */
    List<Member> active() {
        return active;
    }

    boolean accepts(String worker) {
        return indexOf(worker) >= 0;
    }

    /** Returns whether a worker is to hold a ghost of an entity at this position. */
    boolean ghosts(String worker, @Nullable Vec3 position, boolean held) {
        return grid == null
                || position == null
                || grid.isNear(position, grid.ghostMargin() * (held ? KEEP_FACTOR : 1), indexOf(worker), active.size());
    }

    /** Returns the worker that should take an entity at this position from {@code holder}, or null if it should stay. */
    @Nullable
    String successor(String holder, @Nullable Vec3 position) {
        if (grid == null
                || position == null
                || active.isEmpty()
                || grid.isNear(position, grid.handoverMargin(), indexOf(holder), active.size())) {
            return null;
        }
        return active.get(grid.workerAt(position, active.size())).name();
    }

    private int indexOf(String worker) {
        for (int i = 0; i < active.size(); i++) {
            if (active.get(i).name().equals(worker)) {
                return i;
            }
        }
        return -1;
    }
}

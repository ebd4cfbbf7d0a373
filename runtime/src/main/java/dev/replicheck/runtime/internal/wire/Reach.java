package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.entity.EntityId;
import org.jspecify.annotations.Nullable;

/**
 * Which clients may hold an entity. Clients are not told.
 *
 * @param scope an entity whose reach limits this one's too, or null
 * @param anyDistance whether the game's interest range is waived
 */
public record Reach(Viewers viewers, @Nullable EntityId scope, boolean anyDistance) {
    /** That of an entity that says nothing about it. */
    public static final Reach OPEN = new Reach(Viewers.EVERYONE, null, false);

    /** Returns whether some player may be shut out, distance aside. */
    public boolean isRestricted() {
        return scope != null || viewers.scope() != Viewers.Scope.EVERYONE;
    }
}

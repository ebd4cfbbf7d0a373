package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.entity.EntityId;
import java.util.Objects;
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

    // Written out for the same reason as that of Viewers.
    @Override
    public boolean equals(@Nullable Object other) {
        return other == this
                || (other instanceof Reach that
                        && anyDistance == that.anyDistance
                        && viewers.equals(that.viewers)
                        && Objects.equals(scope, that.scope));
    }

    @Override
    public int hashCode() {
        return Objects.hash(viewers, scope, anyDistance);
    }
}

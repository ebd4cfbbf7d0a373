package dev.replicheck.testkit.internal.watch;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.AudienceComponent;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.entity.EntityRef;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Who may hold an entity as of one publication, read from its {@link AudienceComponent} as game code would. */
record EntityAudience(
        Audience audience, List<String> players, @Nullable EntityId scope, boolean anyDistance) {
    static final EntityAudience OPEN = new EntityAudience(Audience.EVERYONE, List.of(), null, false);

    static EntityAudience of(@Nullable AudienceComponent component) {
        return component == null
                ? OPEN
                : new EntityAudience(
                        component.audience(),
                        component.players(),
                        component.scope().map(EntityRef::id).orElse(null),
                        component.isAtAnyDistance());
    }

    boolean isSameAs(EntityAudience other) {
        return audience == other.audience
                && anyDistance == other.anyDistance
                && players.equals(other.players)
                && Objects.equals(scope, other.scope);
    }

    /** Whether the entity's own audience has the player, whatever its scope's has. */
    boolean admits(String player, @Nullable String owner) {
        return audience == Audience.CHOSEN ? players.contains(player) : FieldAudiences.admits(audience, player, owner);
    }
}

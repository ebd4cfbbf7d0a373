package dev.replicheck.testkit.internal.watch;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.AudienceComponent;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.entity.EntityRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who may hold an entity as of one publication, read from its {@link AudienceComponent} as game code would. */
record Admission(
        Audience audience, List<String> players, @Nullable EntityId scope, boolean anyDistance) {
    static final Admission OPEN = new Admission(Audience.EVERYONE, List.of(), null, false);

    static Admission of(@Nullable AudienceComponent component) {
        return component == null
                ? OPEN
                : new Admission(
                        component.audience(),
                        component.players(),
                        component.scope().map(EntityRef::id).orElse(null),
                        component.isAtAnyDistance());
    }

    /** Whether the entity's own audience has the player, whatever its scope's has. */
    boolean admits(String player, @Nullable String owner) {
        return audience == Audience.CHOSEN ? players.contains(player) : Visibility.admits(audience, player, owner);
    }
}

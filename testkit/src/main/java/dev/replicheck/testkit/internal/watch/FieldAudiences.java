package dev.replicheck.testkit.internal.watch;

import dev.replicheck.runtime.Audience;
import dev.replicheck.testkit.internal.invariant.Audiences;
import dev.replicheck.testkit.internal.invariant.Copy;
import dev.replicheck.testkit.internal.invariant.StateField;
import dev.replicheck.testkit.internal.schema.WatchedField;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Who may see which of an entity's fields as of one publication: rule V4, worked out from the annotations, the owner
 * and the chosen players.
 */
record FieldAudiences(EntityWatch entity, @Nullable String owner, Map<WatchedField, Collection<?>> chosen)
        implements Audiences {
    static FieldAudiences of(EntityWatch entity, Copy authority) {
        Map<WatchedField, Collection<?>> chosen = new HashMap<>(0);
        for (WatchedField field : entity.fields) {
            if (field.chosen != null && authority.stateOf(field.chosen.whole) instanceof Collection<?> players) {
                chosen.put(field, players);
            }
        }
        return new FieldAudiences(entity, (String) authority.get(entity.owner.whole), chosen);
    }

    /** Whether a player belongs to an audience that needs no list. */
    static boolean admits(Audience audience, String player, @Nullable String owner) {
        return audience == Audience.EVERYONE || (audience == Audience.OWNER && player.equals(owner));
    }

    // Written out because it is hot, and a record's own is slow until the last tier of the JIT has compiled it.
    @Override
    public boolean equals(@Nullable Object other) {
        return other == this
                || (other instanceof FieldAudiences that
                        && Objects.equals(owner, that.owner)
                        && chosen.equals(that.chosen));
    }

    @Override
    public int hashCode() {
        return Objects.hash(owner, chosen);
    }

    boolean shows(String player, WatchedField field) {
        return admits(field.audience, player, owner)
                || chosen.getOrDefault(field, List.of()).contains(player);
    }

    @Override
    public boolean shows(Copy copy, StateField shown) {
        WatchedField field = (WatchedField) shown;
        if (field.audience == Audience.EVERYONE && (field.keys == null || !entity.cluster.hasOldClients)) {
            return true;
        }
        NodeWatch node = entity.cluster.node(copy.node());
        return node == null
                || node.player == null
                || ((field.keys == null || node.getsMaps) && shows(node.player, field));
    }

    @Override
    public List<String> hiddenFrom(Copy copy) {
        return entity.fields.stream()
                .filter(field -> !shows(copy, field))
                .map(field -> field.name)
                .toList();
    }
}

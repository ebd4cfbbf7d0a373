package dev.replicheck.runtime.internal.gateway;

import dev.replicheck.runtime.AudienceComponent;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.Viewers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Who may hold each entity, distance aside: those who are in its audience, and in that of every scope around it. */
final class Audiences {
    private static final Logger LOG = LoggerFactory.getLogger(Audiences.class);
    private static final Viewers NOBODY = Viewers.chosen(List.of());

    private final Function<EntityId, @Nullable CachedEntity> entities;
    // By the id of their scope, whether or not that is known here.
    private final Map<EntityId, Set<CachedEntity>> members = new HashMap<>();

    Audiences(Function<EntityId, @Nullable CachedEntity> entities) {
        this.entities = entities;
    }

    boolean hasScopes() {
        return !members.isEmpty();
    }

    /** Notes that an entity has gone from one scope to another. */
    void move(CachedEntity entity, @Nullable EntityId from, @Nullable EntityId to) {
        if (from != null) {
            members.computeIfPresent(from, (same, others) -> others.remove(entity) && others.isEmpty() ? null : others);
        }
        if (to != null) {
            members.computeIfAbsent(to, absent -> new LinkedHashSet<>()).add(entity);
        }
    }

    /** Returns everyone, or a list of players. */
    Viewers of(CachedEntity entity) {
        Viewers admitted = Viewers.EVERYONE;
        CachedEntity next = entity;
        for (int depth = 0; next != null && depth <= AudienceComponent.MAX_DEPTH; depth++) {
            admitted = both(admitted, next.envelope());
            EntityId scope = next.envelope().reach().scope();
            if (scope == null) {
                return admitted;
            }
            next = entities.apply(scope);
        }
        if (next != null) {
            LOG.warn(
                    "'{}' is shown to nobody, since its scopes form a ring or nest deeper than {}",
                    entity.name(),
                    AudienceComponent.MAX_DEPTH);
        }
        return NOBODY;
    }

    /** Returns the innermost scope around an entity that is not known here, or null. */
    @Nullable
    EntityId unknownScopeOf(CachedEntity entity) {
        EntityId scope = entity.envelope().reach().scope();
        for (int depth = 0; scope != null && depth < AudienceComponent.MAX_DEPTH; depth++) {
            CachedEntity known = entities.apply(scope);
            if (known == null) {
                return scope;
            }
            scope = known.envelope().reach().scope();
        }
        return null;
    }

    /** Returns the entities whose audience depends on this one's, the outer ones first. */
    List<CachedEntity> within(EntityId scope) {
        if (!members.containsKey(scope)) {
            return List.of();
        }
        List<CachedEntity> found = new ArrayList<>(members.get(scope));
        for (int i = 0; i < found.size(); i++) {
            // An entity has one scope, so only a ring through the first can lead to any of them twice.
            if (!found.get(i).id().equals(scope)) {
                found.addAll(members.getOrDefault(found.get(i).id(), Set.of()));
            }
        }
        return found;
    }

    private static Viewers both(Viewers admitted, Envelope envelope) {
        Viewers own = envelope.reach().viewers();
        String owner = envelope.owner();
        if (own.scope() == Viewers.Scope.EVERYONE) {
            return admitted;
        } else if (admitted.scope() == Viewers.Scope.CHOSEN) {
            return Viewers.chosen(admitted.players().stream()
                    .filter(player -> own.includes(player, owner))
                    .toList());
        } else if (own.scope() == Viewers.Scope.OWNER && owner != null) {
            return Viewers.chosen(List.of(owner));
        }
        return own.scope() == Viewers.Scope.CHOSEN ? own : NOBODY;
    }
}

package dev.replicheck.testkit.internal.probe;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.testkit.internal.invariant.NeedToKnow;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A cluster's entities by id, from their first copy until long after their last. */
final class Entities implements NeedToKnow.Facts {
    private final ClusterWatch cluster;
    private final Map<EntityId, EntityWatch> byId = new LinkedHashMap<>();
    private final Map<EntityId, EntityWatch> forgotten = new LinkedHashMap<>();

    Entities(ClusterWatch cluster) {
        this.cluster = cluster;
    }

    Collection<EntityWatch> all() {
        return byId.values();
    }

    @Nullable
    EntityWatch find(EntityId id) {
        return byId.get(id);
    }

    /** Also finds forgotten ones, which only a recorded run keeps, for its report. */
    @Nullable
    EntityWatch findForReport(EntityId id) {
        return byId.containsKey(id) ? byId.get(id) : forgotten.get(id);
    }

    /** The watch for a new copy. An entity that a build with other fields restores is watched afresh. */
    EntityWatch watch(CopyView view) {
        EntityWatch known = byId.get(view.entity().id());
        if (known != null && (view.version().sequence() > 0 || known.layout.isSameAs(view.fields()))) {
            return known;
        }
        if (known != null) {
            cluster.ledger().forget(known.subject);
        }
        EntityWatch fresh = new EntityWatch(cluster, view);
        byId.put(fresh.id, fresh);
        return fresh;
    }

    /** Forgets a despawned entity in time, so that memory does not grow with the length of a run. */
    void copyWent(EntityWatch entity) {
        if (!entity.subject.copies().isEmpty() || !entity.subject.hasEnded()) {
            return;
        }
        long since = cluster.ledger().world().now();
        entity.vacantSince = since;
        cluster.agenda().onceForgotten(() -> {
            if (entity.vacantSince == since && entity.subject.copies().isEmpty() && byId.remove(entity.id, entity)) {
                cluster.ledger().forget(entity.subject);
                if (cluster.isRecording()) {
                    forgotten.put(entity.id, entity);
                }
            }
        });
    }

    @Override
    public String nameOf(EntityId id) {
        EntityWatch entity = byId.get(id);
        return entity == null ? id.toString() : entity.subject.name();
    }

    @Override
    public String nameOf(EntityId id, int field) {
        EntityWatch entity = byId.get(id);
        return entity == null || !entity.layout.has(field) ? "field " + field : entity.layout.name(field);
    }

    @Override
    public boolean maySee(String player, EntityId id, EntityVersion version, int field) {
        EntityWatch entity = byId.get(id);
        Sight sight = entity == null || !entity.hasSecrets ? null : entity.sightAt(EntityWatch.versionOf(version));
        return sight == null || sight.maySee(player, field);
    }
}

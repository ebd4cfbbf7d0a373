package dev.replicheck.runtime.internal.worker;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.authority.Primaries;
import dev.replicheck.runtime.internal.authority.Primary;
import dev.replicheck.runtime.internal.authority.Registrar;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.copies.Copies;
import dev.replicheck.runtime.internal.copies.GameNode;
import dev.replicheck.runtime.internal.entity.Failures;
import dev.replicheck.runtime.internal.game.Blueprints;
import dev.replicheck.runtime.internal.game.SpawnRecipe;
import dev.replicheck.runtime.internal.handover.HandoverPlanner;
import dev.replicheck.runtime.internal.lease.Lease;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.publish.Publisher;
import dev.replicheck.runtime.internal.save.Saver;
import dev.replicheck.runtime.internal.state.Binding;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.subscribe.Tombstones;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.NameRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts the entities that game code spawns on the network and where it wants them, and takes those that it despawns off. */
final class Spawner {
    private final NodeLoop loop;
    private final Lease lease;
    private final Blueprints blueprints;
    private final Copies copies;
    private final Primaries primaries;
    private final Registrar registrar;
    private final Publisher publisher;
    private final Saver saver;
    private final HandoverPlanner planner;
    private final Tombstones tombstones;

    Spawner(
            NodeLoop loop,
            Lease lease,
            GameNode node,
            Primaries primaries,
            Registrar registrar,
            Publisher publisher,
            Saver saver,
            HandoverPlanner planner,
            Tombstones tombstones) {
        this.loop = loop;
        this.lease = lease;
        blueprints = node.blueprints();
        copies = node.replicas();
        this.primaries = primaries;
        this.registrar = registrar;
        this.publisher = publisher;
        this.saver = saver;
        this.planner = planner;
        this.tombstones = tombstones;
    }

    Entity newEntity(String name) {
        requireLease(name);
        return new Entity(lease.newId(), NameRule.requireValid(name));
    }

    /** Activates all of a recipe's entities or none. */
    <T extends Component> T spawn(SpawnRecipe<T> recipe) {
        planner.requireTarget(recipe.worker());
        requireLease(NameRule.requireValid(recipe.name()));
        List<Entity> entities = blueprints.assemble(recipe, lease::newId);
        entities.forEach(Copies::prepareToBind);
        loop.run(() -> {
            Failures failures = new Failures();
            failures.run(() -> entities.forEach(copies::activate));
            if (failures.any()) {
                entities.forEach(entity -> failures.run(entity::deactivate));
            }
            failures.rethrow();
        });
        for (Entity entity : entities) {
            Primary primary = primaries.get(entity.id());
            if (primary != null) {
                planner.request(primary, recipe.worker());
            }
        }
        return entities.get(0).get(recipe.type());
    }

    void spawn(Entity entity) {
        Copies.prepareToBind(entity);
        loop.run(() -> copies.activate(entity));
    }

    boolean despawn(Entity entity) {
        if (writable(entity, "despawn") == null) {
            return false;
        }
        loop.run(entity::deactivate);
        return true;
    }

    boolean handOver(Entity entity, String target) {
        planner.requireTarget(requireNonNull(target, "target"));
        Primary primary = writable(entity, "handOver");
        if (primary == null) {
            return false;
        }
        String chunk = primary.replica().hooks().unmigratableChunk();
        if (chunk != null) {
            throw new IllegalStateException(
                    "'" + entity.name() + "' cannot be handed over: its chunk " + chunk + " is not migratable");
        }
        planner.request(primary, target);
        return true;
    }

    /** Makes this worker the authority of an entity that is activating. It needs no round trip: the row follows. */
    Replica bind(Entity entity) {
        requireLease(entity.name());
        if (entity.id().isKeyed()) {
            throw new IllegalStateException(
                    "'" + entity.name() + "' has a key, so only findOrSpawn can spawn it again");
        }
        Binding binding = Binding.of(entity.get(NetBindingComponent.class));
        EntityVersion last = binding.version();
        boolean fresh = last.equals(EntityVersion.NONE);
        long origin = fresh ? entity.id().value() / EntityId.FIRST_DYNAMIC : binding.despawnedBy();
        if (origin != lease.incarnation() || primaries.get(entity.id()) != null) {
            throw new IllegalStateException(
                    "'" + entity.name() + "' cannot be spawned on " + loop.name()
                            + ": it must come from this worker's newEntity, or have been despawned here under the present lease");
        }
        Replica replica = copies.factory().primary(entity);
        if (!fresh) {
            publisher.sendDespawns();
        }
        copies.add(replica);
        primaries.begin(replica, last.line() + 1, last.epoch() + 1, Bytes.NONE);
        loop.probe().moment(Moments.SPAWN, entity.name());
        return replica;
    }

    /** Hears that a copy is going. If it is a primary that could still write, that is a despawn. */
    void onRemoving(Replica replica) {
        Primary primary = primaries.get(replica.id());
        if (primary == null || primary.replica() != replica) {
            return;
        }
        if (primary.isLive()) {
            despawn(primary);
        } else {
            primaries.drop(primary);
        }
    }

    /** Takes a frozen entity out of the world, and leaves its record. */
    void removeSaved(Primary primary) {
        EntityVersion last = announceEnd(primary);
        registrar.unregister(primary.id(), last.epoch());
        primaries.leave(primary);
        primary.replica().destroy();
    }

    /** Returns the entity's primary if game code may do {@code what} to it now; otherwise it warns, as for a write. */
    @Nullable
    Primary writable(Entity entity, String what) {
        Replica replica = entity.find(NetBindingComponent.class)
                .map(binding -> Binding.of(binding).replica())
                .orElse(null);
        if (replica != null && replica != copies.get(entity.id())) {
            throw new IllegalArgumentException("This copy of '" + entity.name() + "' is not " + loop.name() + "'s own");
        }
        return replica != null && replica.mayWrite(what) ? primaries.get(entity.id()) : null;
    }

    private void requireLease(String entity) {
        if (!lease.isValid()) {
            throw new IllegalStateException(loop.name() + " cannot spawn '" + entity + "': it has no lease now");
        }
    }

    private void despawn(Primary primary) {
        Replica replica = primary.replica();
        EntityId id = primary.id();
        Binding binding = Binding.of(replica.entity().get(NetBindingComponent.class));
        boolean staysSaved = replica.isPersistent() && binding.isRelinquished();
        if (staysSaved) {
            replica.published().releaseThrottled();
        }
        publisher.publishLast(primary);
        binding.setDespawnedBy(lease.incarnation());
        int epoch = announceEnd(primary).epoch();
        // The row goes after the record, so that a crash in between leaves no record that nothing would ever read.
        if (staysSaved && id.isKeyed()) {
            saver.saveLast(primary, () -> registrar.unregister(id, epoch));
        } else if (staysSaved) {
            saver.saveLast(primary, () -> {});
            registrar.shelve(id, epoch);
        } else if (replica.isPersistent()) {
            saver.delete(primary, () -> registrar.unregister(id, epoch));
        } else {
            registrar.unregister(id, epoch);
        }
        primaries.leave(primary);
        loop.probe().moment(Moments.DESPAWN, replica.name());
    }

    private EntityVersion announceEnd(Primary primary) {
        EntityVersion last = primary.replica().version();
        publisher.despawn(primary.id(), last.nextEpoch());
        tombstones.raise(primary.id(), last.nextEpoch());
        registrar.retire(primary.id(), last.epoch());
        return last;
    }
}

package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.PlayerEvent;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.WorkerNode;
import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.Cores;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.copies.GameNode;
import dev.replicheck.runtime.internal.entity.Failures;
import dev.replicheck.runtime.internal.game.Assembler;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.game.SpawnRecipe;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.state.Binding;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Member;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.NameRule;
import dev.replicheck.runtime.internal.wire.StateMessage.Pin;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A worker as game code sees it. */
final class WorkerApi extends GameNode implements WorkerNode {
    private final Worker worker;
    private final Set<EntityId> pins = new LinkedHashSet<>();

    WorkerApi(Worker worker, GameDefinition game) {
        super(worker.loop(), game, false);
        this.worker = worker;
    }

    /** Returns the entities that this worker wants ghosts of, wherever they are. */
    Set<EntityId> pins() {
        return pins;
    }

    void runTickBus(long tick) {
        tickComponents(tick);
    }

    /** Adds the binding where it is implied, and checks that the entity can activate. */
    void prepareToBind(Entity entity) {
        if (entity.find(NetBindingComponent.class).isEmpty()) {
            if (entity.find(NetworkBehaviour.class).isEmpty()) {
                throw new IllegalStateException(
                        "'" + entity.name() + "' cannot replicate: it has no NetBindingComponent. "
                                + "Add one; only an entity with a NetworkBehaviour gets one for free");
            }
            entity.add(new NetBindingComponent());
        }
        entity.checkServices();
    }

    @Override
    public <T extends Component> T spawn(Spawn<T> spawn) {
        SpawnRecipe<T> recipe = Cores.of(spawn);
        String target = recipe.worker();
        if (target != null && !target.equals(name())) {
            requireWorker(target);
        }
        requireLease(NameRule.requireValid(recipe.name()));
        List<Entity> entities = new Assembler(blueprints(), worker.membership::newId).assemble(recipe);
        entities.forEach(this::prepareToBind);
        worker.run(() -> activateAllOrNone(entities));
        for (Entity entity : entities) {
            Primary primary = worker.primaries.get(entity.id());
            if (target != null && primary != null) {
                primary.placedAt = primary.replica.position();
                worker.handovers.request(primary, target);
            }
        }
        return entities.get(0).get(recipe.type());
    }

    @Override
    public Entity newEntity(String name) {
        requireLease(name);
        return new Entity(worker.membership.newId(), NameRule.requireValid(name));
    }

    @Override
    public <T extends Component> T create(Class<T> type) {
        T component = game().create(type, this);
        factory().prepare(component);
        return component;
    }

    @Override
    public void spawn(Entity entity) {
        prepareToBind(entity);
        worker.run(() -> entity.activate(context()));
    }

    @Override
    public boolean despawn(Entity entity) {
        if (writable(entity, "despawn") == null) {
            return false;
        }
        worker.run(entity::deactivate);
        return true;
    }

    @Override
    public boolean handOver(Entity entity, String target) {
        if (!target.equals(name())) {
            requireWorker(target);
        }
        Primary primary = writable(entity, "handOver");
        if (primary == null) {
            return false;
        }
        String chunk = primary.replica.hooks().unmigratableChunk();
        if (chunk != null) {
            throw new IllegalStateException(
                    "'" + entity.name() + "' cannot be handed over: its chunk " + chunk + " is not migratable");
        }
        worker.handovers.request(primary, target);
        return true;
    }

    @Override
    public List<String> workers() {
        return worker.membership.placement().active().stream().map(Member::name).toList();
    }

    @Override
    public List<String> players() {
        return worker.players.names();
    }

    @Override
    public Subscription onPlayer(Consumer<PlayerEvent> listener) {
        return worker.players.subscribe(listener);
    }

    @Override
    public void whenRunning(Runnable code) {
        worker.membership.whenStarted(() -> worker.lease.whenValid(code));
    }

    @Override
    public void bind(Entity entity) {
        requireLease(entity.name());
        Binding binding = Cores.of(entity.get(NetBindingComponent.class));
        EntityVersion last = binding.version();
        int incarnation = worker.membership.incarnation();
        if (last.equals(EntityVersion.NONE)
                ? entity.id().value() / EntityId.FIRST_DYNAMIC != incarnation
                : binding.despawnedBy() != incarnation) {
            throw new IllegalStateException(
                    "'" + entity.name() + "' cannot be spawned on " + name()
                            + ": it must come from this worker's newEntity, or have been despawned here under the present lease");
        }
        Replica replica = factory().primary(entity);
        if (!last.equals(EntityVersion.NONE)) {
            worker.publisher.sendDespawns();
        }
        worker.primaries.begin(replica, last.line() + 1, last.epoch() + 1, Bytes.NONE);
        worker.moment(Moments.SPAWN, entity.name());
    }

    @Override
    public void activationFailed(Replica replica) {
        Primary primary = worker.primaries.get(replica.id());
        // Otherwise this would be a despawn, and one broken build would delete every record that it tried to restore.
        if (primary != null && primary.replica == replica && worker.restorer.isGranted(replica.id())) {
            worker.primaries.leave(primary, CopyProbe.Loss.REVOCATION);
            replica.destroy();
        }
    }

    @Override
    public void removing(Replica replica) {
        Primary primary = worker.primaries.get(replica.id());
        if (primary != null && primary.replica == replica) {
            if (primary.isFrozen()) {
                worker.publisher.forget(primary.id());
                worker.primaries.leave(primary, CopyProbe.Loss.HANDOVER);
            } else {
                worker.primaries.despawn(primary);
            }
        }
        super.removing(replica);
    }

    @Override
    protected boolean isPrimary(EntityId id) {
        return worker.primaries.get(id) != null;
    }

    @Override
    protected void onTick(long tick) {
        worker.tick(tick);
    }

    @Override
    protected boolean send(Call call) {
        return worker.calls.dispatch(call);
    }

    @Override
    protected void needChanged(EntityId id) {
        if (game().grid() != null && (needs(id) ? pins.add(id) : pins.remove(id))) {
            worker.upstream.sendToAll(new Pin(id, needs(id)));
        }
    }

    private void activateAllOrNone(List<Entity> entities) {
        Failures failures = new Failures();
        failures.run(() -> entities.forEach(entity -> entity.activate(context())));
        if (failures.any()) {
            entities.forEach(entity -> failures.run(entity::deactivate));
        }
        failures.rethrow();
    }

    private @Nullable Primary writable(Entity entity, String what) {
        Replica replica = entity.find(NetBindingComponent.class)
                .map(binding -> Cores.of(binding).replica())
                .orElse(null);
        if (replica != null && replica != replica(entity.id())) {
            throw new IllegalArgumentException("This copy of '" + entity.name() + "' is not " + name() + "'s own");
        }
        return replica != null && replica.mayWrite(what) ? worker.primaries.get(entity.id()) : null;
    }

    private void requireWorker(String target) {
        if (!worker.membership.placement().accepts(target)) {
            throw new IllegalArgumentException(
                    name() + " knows no worker called " + target + " that accepts entities; it knows " + workers());
        }
    }

    private void requireLease(String entity) {
        if (!worker.lease.isValid()) {
            throw new IllegalStateException(name() + " cannot spawn '" + entity + "': it has no lease now");
        }
    }
}

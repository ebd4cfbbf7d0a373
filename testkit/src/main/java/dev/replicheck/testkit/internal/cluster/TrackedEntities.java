package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.game.SpawnRecipe;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.runtime.internal.wire.NameRule;
import dev.replicheck.simnet.internal.trace.Trace;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.internal.run.Coverage;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.store.StoreContents;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Spawns and finds entities on the workers, and keeps track of those that the test has asked about. */
final class TrackedEntities {
    final NodeHandles handles;
    final AuthorityTasks tasks;
    final Settling settling;
    final Coverage coverage;
    final Trace trace;
    final Counterparts counterparts;
    private final StoreContents store;
    private final Map<EntityId, TrackedEntity> known = new LinkedHashMap<>();
    private final Map<String, Replicas<?>> byLabel = new HashMap<>();
    private final Map<String, Integer> namesakes = new HashMap<>();

    TrackedEntities(
            NodeHandles handles,
            StoreContents store,
            AuthorityTasks tasks,
            Settling settling,
            Run run,
            Counterparts counterparts) {
        this.counterparts = counterparts;
        this.handles = handles;
        this.store = store;
        this.tasks = tasks;
        this.settling = settling;
        coverage = run.coverage();
        trace = run.world().trace();
    }

    <T extends Component> Replicas<T> spawn(Spawn<T> spawn) {
        SpawnRecipe<T> recipe = SpawnRecipe.of(spawn);
        WorkerHandle worker = spawnerOf(recipe);
        List<Replicas<T>> spawned = new ArrayList<>();
        worker.run(() -> {
            CopyView copy = worker.copy(
                    worker.node().spawn(inBuildOf(worker, spawn)).entity().id());
            if (copy == null) {
                throw new IllegalStateException(recipe.name() + " despawned itself while it was being spawned");
            }
            spawned.add(replicas(copy, recipe.type()));
        });
        return spawned.get(0);
    }

    <T extends Component> Replicas<T> findOrSpawn(Spawn<T> spawn) {
        SpawnRecipe<T> recipe = SpawnRecipe.of(spawn);
        WorkerHandle worker = spawnerOf(recipe);
        worker.run(() -> worker.node().findOrSpawn(inBuildOf(worker, spawn)));
        return keyed(recipe.name(), recipe.type());
    }

    <T extends Component> Replicas<T> keyed(String key, Class<T> type) {
        return replicas(track(EntityId.ofKey(NameRule.requireValid(key)), key, null), type);
    }

    boolean canSpawn() {
        for (WorkerHandle worker : handles.workers) {
            if (worker.canSpawn()) {
                return true;
            }
        }
        return false;
    }

    <T extends Component> Replicas<T> find(String name, Class<T> type) {
        Collection<CopyView> copies = copiesWith(type);
        return copies.stream()
                .filter(copy -> copy.entity().name().equals(name))
                .findFirst()
                .map(copy -> replicas(copy, type))
                .orElseThrow(() -> new IllegalArgumentException(
                        "No worker holds a " + type.getSimpleName() + " called " + name + ". They hold "
                                + copies.stream()
                                        .map(copy -> copy.entity().name())
                                        .distinct()
                                        .limit(20)
                                        .toList()));
    }

    <T extends Component> List<Replicas<T>> all(Class<T> type) {
        return copiesWith(type).stream().map(copy -> replicas(copy, type)).toList();
    }

    /** The entity that a plan names, if the test has met it in this run. */
    @Nullable
    Replicas<?> labelled(String label) {
        return byLabel.get(label);
    }

    <T extends Component> Optional<Replicas<T>> find(EntityId id, Class<T> type) {
        for (WorkerHandle worker : handles.workers) {
            CopyView copy = worker.copy(id);
            if (copy != null && counterparts.has(copy.entity(), type)) {
                return Optional.of(replicas(copy, type));
            }
        }
        return Optional.empty();
    }

    /** A worker is about to lose its memory, which may hold the last state of some entities. */
    void rememberCopiesOn(WorkerHandle worker) {
        for (TrackedEntity entity : known.values()) {
            entity.canBeReadBy(worker);
        }
        for (CopyView copy : worker.copies()) {
            TrackedEntity entity = known.get(copy.entity().id());
            if (entity != null) {
                entity.losing(worker);
            }
        }
    }

    private Spawn<?> inBuildOf(WorkerHandle worker, Spawn<?> spawn) {
        return Objects.requireNonNullElse(
                counterparts.translate(SpawnRecipe.of(spawn), worker.build(), worker.node()), spawn);
    }

    /** The named worker or else the first, among those whose builds have the components if there are any. */
    private WorkerHandle spawnerOf(SpawnRecipe<?> recipe) {
        List<WorkerHandle> candidates = new ArrayList<>(handles.workers);
        if (recipe.worker() != null) {
            candidates.add(0, handles.get(recipe.worker(), WorkerHandle.class));
        }
        WorkerHandle first = null;
        for (WorkerHandle it : candidates) {
            if (it.canSpawn()) {
                if (Counterparts.suits(it.build(), recipe)
                        || counterparts.translate(recipe, it.build(), it.node()) != null) {
                    return it;
                }
                first = first == null ? it : first;
            }
        }
        if (first == null) {
            throw new IllegalStateException("No worker can spawn now: each is down, paused, leaving or without a lease."
                    + " Give an action that spawns the precondition when(cluster::canSpawn).");
        }
        return first;
    }

    /** One worker's copy of each entity that has such a component, in the order of their ids. */
    private Collection<CopyView> copiesWith(Class<? extends Component> type) {
        Map<EntityId, CopyView> found = new TreeMap<>();
        for (WorkerHandle worker : handles.workers) {
            for (CopyView copy : worker.copies()) {
                if (counterparts.has(copy.entity(), type)) {
                    found.putIfAbsent(copy.entity().id(), copy);
                }
            }
        }
        return found.values();
    }

    private <T extends Component> Replicas<T> replicas(CopyView copy, Class<T> type) {
        return replicas(track(copy.entity().id(), copy.entity().name(), copy), type);
    }

    private <T extends Component> Replicas<T> replicas(TrackedEntity entity, Class<T> type) {
        Replicas<T> replicas = new LiveReplicas<>(this, entity, type);
        byLabel.putIfAbsent(entity.label, replicas);
        return replicas;
    }

    private TrackedEntity track(EntityId id, String name, @Nullable CopyView copy) {
        return known.computeIfAbsent(
                id,
                absent -> new TrackedEntity(
                        handles, store, id, name, label(name, namesakes.merge(name, 1, Integer::sum)), copy));
    }

    /** Names the nth entity of a name. Ids would not do in plans: they change when a step is taken out. */
    static String label(String name, int nth) {
        return nth == 1 ? name : name + " (" + nth + ")";
    }
}

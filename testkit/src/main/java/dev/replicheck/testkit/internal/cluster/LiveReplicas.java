package dev.replicheck.testkit.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.MapChange;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.testkit.cluster.GameNode;
import dev.replicheck.testkit.cluster.Recording;
import dev.replicheck.testkit.cluster.RecordingAssert;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.ReplicasAssert;
import dev.replicheck.testkit.cluster.Worker;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One entity of a running cluster, seen through one component. Two of these are equal if their entity is. */
final class LiveReplicas<T extends Component> implements Replicas<T> {
    final TrackedEntity entity;
    final TrackedEntities entities;
    private final Class<T> type;

    /** A stand-in costs too much to make after every event, as an {@code always} would have it. */
    private @Nullable T lastView;

    LiveReplicas(TrackedEntities entities, TrackedEntity entity, Class<T> type) {
        this.entities = entities;
        this.entity = entity;
        this.type = type;
    }

    static LiveReplicas<?> of(Replicas<?> replicas) {
        return (LiveReplicas<?>) replicas;
    }

    void handOver(WorkerHandle target) {
        entities.tasks.submit(entity, "the handover to " + target, target, (writer, copy) -> {
            // Handing it to the writer itself withdraws a handover that has not begun.
            if (target.isStaying()) {
                writer.node().handOver(copy, target.name());
            }
        });
    }

    @Override
    public String name() {
        return entity.name;
    }

    @Override
    public EntityRef<T> ref() {
        return new EntityRef<>(entity.id);
    }

    @Override
    public <C extends Component> Replicas<C> as(Class<C> other) {
        // Refuses now, by name, a component that the entity lacks.
        if (entity.exists() || !entity.id.isKeyed()) {
            entities.counterparts.get(entity.newest().entity(), entity.node(), other);
        }
        return new LiveReplicas<>(entities, entity, other);
    }

    @Override
    public T latest() {
        Entity view = entity.latest();
        if (lastView == null || lastView.entity() != view) {
            lastView = entities.counterparts.get(view, entity.node(), type);
        }
        return lastView;
    }

    @Override
    public boolean exists() {
        return entity.exists();
    }

    @Override
    public boolean isUnloaded() {
        return entity.isUnloaded();
    }

    @Override
    public boolean hasAuthority() {
        return entity.writer() != null;
    }

    @Override
    public Worker authority() {
        WorkerHandle writer = entity.writer();
        if (writer == null) {
            throw new IllegalStateException("No worker can write " + this + " now: " + entity.whyNoWriter()
                    + ". Read with latest(), and write with onAuthority().");
        }
        return writer;
    }

    @Override
    public void onAuthority(Consumer<? super T> code) {
        Runnable countAsRun = entities.coverage.codeGiven();
        entities.tasks.submit(entity, "onAuthority()", null, (writer, copy) -> {
            countAsRun.run();
            entities.counterparts.act(copy, writer.node(), type, code);
        });
    }

    @Override
    public void despawn() {
        entities.tasks.submit(entity, "despawn()", null, (writer, copy) -> {
            entity.newestHolder();
            writer.node().despawn(copy);
        });
    }

    @Override
    public void unload() {
        entities.tasks.submit(
                entity, "unload()", null, (writer, copy) -> writer.node().unload(copy));
    }

    @Override
    public boolean isOn(GameNode node) {
        return handle(node).copy(entity.id) != null;
    }

    @Override
    public T on(GameNode node) {
        NodeHandle<?> handle = handle(node);
        CopyView copy = handle.copy(entity.id);
        if (copy == null) {
            throw new IllegalStateException(node.name() + " holds no copy of " + this + ": " + whyNotOn(handle));
        }
        return entities.counterparts.get(copy.entity(), copy.node(), type);
    }

    @Override
    public boolean runOn(GameNode node, Consumer<? super T> code) {
        Runnable countAsRun = entities.coverage.codeGiven();
        CopyView copy = handle(node).isAwake() ? handle(node).copy(entity.id) : null;
        if (copy == null || !entities.counterparts.has(copy.entity(), type)) {
            remarkOnNotRunning(handle(node));
            return false;
        }
        countAsRun.run();
        node.run(() -> entities.counterparts.act(copy.entity(), copy.node(), type, code));
        return true;
    }

    @Override
    public List<GameNode> holders() {
        return Stream.<GameNode>concat(entities.handles.workers.stream(), entities.handles.clients.stream())
                .filter(this::isOn)
                .toList();
    }

    @Override
    public <K, V> Recording<MapChange<K, V>> changesOf(Function<? super T, NetworkMap<K, V>> field) {
        return record((copy, isNew, events) -> {
            NetworkMap<K, V> map = field.apply(copy);
            if (isNew) {
                map.forEach((key, value) -> events.accept(Recording.added(key, value)));
            }
            map.onChanged(events);
        });
    }

    @Override
    public <V> Recording<V> valuesOf(Function<? super T, NetworkVariable<V>> field) {
        return record((copy, isNew, events) -> field.apply(copy).onChanged((before, after) -> events.accept(after)));
    }

    @Override
    public ReplicasAssert<T> assertThat() {
        return new ReplicasAssert<>(this);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LiveReplicas<?> replicas && replicas.entity == entity;
    }

    @Override
    public int hashCode() {
        return entity.id.hashCode();
    }

    @Override
    public String toString() {
        return entity.label;
    }

    private interface Subscriber<T, E> {
        void subscribe(T copy, boolean isNew, Consumer<E> events);
    }

    private <E> Recording<E> record(Subscriber<T, E> subscriber) {
        LiveRecording<E> recording = new LiveRecording<>();

        for (GameNode node : holders()) {
            subscribe(subscriber, requireNonNull(handle(node).copy(entity.id)), false, recording.sinkOf(node));
        }
        entities.handles.copyListeners.add((node, copy) -> {
            if (copy.entity().id().equals(entity.id)) {
                subscribe(subscriber, copy, true, recording.sinkOf(node));
            }
        });
        return recording;
    }

    private <E> void subscribe(Subscriber<T, E> subscriber, CopyView copy, boolean isNew, Consumer<E> events) {
        if (entities.counterparts.has(copy.entity(), type)) {
            subscriber.subscribe(entities.counterparts.follow(copy.entity(), copy.node(), type), isNew, events);
        }
    }

    private void remarkOnNotRunning(NodeHandle<?> node) {
        String reason = !node.isRunning() ? node.absence() : node.isAwake() ? "holds no such copy" : "is paused";
        entities.trace.remark(node.name(), entity.name, "skipped a runOn() of " + this + ", since it " + reason);
    }

    private String whyNotOn(NodeHandle<?> node) {
        if (!node.isRunning()) {
            return "it " + node.absence();
        }
        if (isUnloaded()) {
            return "it is unloaded. Read it with latest()";
        }
        if (!exists()) {
            return "nor does any worker. It was despawned, or lost in a crash and not restored";
        }
        return node.pendingWork()
                        .map(work -> "it is waiting for " + work)
                        .orElse("the entity has not arrived yet, or is out of its range")
                + ". Call settle() first, or use runOn() in an action.";
    }

    private static NodeHandle<?> handle(GameNode node) {
        return (NodeHandle<?>) node;
    }

    /** The events that a recording has heard. */
    private static final class LiveRecording<E> implements Recording<E> {
        private final Map<GameNode, List<E>> events = new LinkedHashMap<>();

        Consumer<E> sinkOf(GameNode node) {
            return events.computeIfAbsent(node, it -> new ArrayList<>())::add;
        }

        @Override
        public List<E> on(GameNode node) {
            return List.copyOf(events.getOrDefault(node, List.of()));
        }

        @Override
        public List<GameNode> nodes() {
            return List.copyOf(events.keySet());
        }

        @Override
        public void clear() {
            events.values().forEach(List::clear);
        }

        @Override
        public RecordingAssert<E> assertThat() {
            return new RecordingAssert<>(this);
        }

        @Override
        public String toString() {
            return events.toString();
        }
    }
}

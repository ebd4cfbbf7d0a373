package dev.replicheck.testkit.cluster;

import dev.replicheck.runtime.MapChange;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.EntityRef;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.assertj.core.api.AssertProvider;

/**
 * All copies of one entity, seen through one of its components. Nothing here advances time.
 *
 * <p>Where a node runs another build, whose class for the component is not {@code T}, the test gets a <i>stand-in</i>: a
 * {@code T} whose fields and RPCs lead to those of the same names in the node's own component. Its methods are still
 * {@code T}'s. A field that the node's build lacks reads as its default, and using it to write or call fails the run.
 *
 * @param <T> the component
 */
public interface Replicas<T extends Component> extends AssertProvider<ReplicasAssert<T>> {
    /** The entity's name. */
    String name();

    /** A reference to store in replicated fields and to send in RPCs. */
    EntityRef<T> ref();

    /** The same entity, seen through another of its components. */
    <C extends Component> Replicas<C> as(Class<C> type);

    /**
     * A read-only view of the replicated fields in their last accepted state, even in mid-handover. From a crash
     * of the authority until the restore, saved fields are as the store has them. Other fields, and those of an entity
     * that is gone, are as a worker last saw them. Plain fields are not part of it. An unloaded entity is as the store has it.
     *
     * @throws IllegalStateException for a key that has had no entity yet
     */
    T latest();

    /** Whether any running worker holds a copy. */
    boolean exists();

    /** Whether it is a keyed entity that is saved, and that no running worker holds. */
    boolean isUnloaded();

    /** Whether a worker can write at this instant. */
    boolean hasAuthority();

    /**
     * The worker that can write at this instant.
     *
     * @throws IllegalStateException if there is none, saying why
     */
    Worker authority();

    /**
     * Runs code on the writer with its copy: at once, or as soon as there is one that is not paused. Calls run in the
     * order made, and settling waits for them. They are dropped if the cluster settles without the entity.
     */
    void onAuthority(Consumer<? super T> code);

    /** Has the authority despawn the entity, when {@link #onAuthority} would run. */
    void despawn();

    /** Has the authority unload a keyed entity, when {@link #onAuthority} would run. */
    void unload();

    /** Whether the node is running and holds a copy. */
    boolean isOn(GameNode node);

    /**
     * A node's own copy, to read, or to use inside {@link GameNode#run}.
     *
     * @throws IllegalStateException if it holds none, saying why
     */
    T on(GameNode node);

    /**
     * Runs code as a node with its copy. This suits actions under faults, since it does nothing and returns false if
     * the node is down, is paused or holds no copy with this component.
     */
    boolean runOn(GameNode node, Consumer<? super T> code);

    /** The workers and clients that hold a copy. */
    List<GameNode> holders();

    /**
     * Records what a map's {@code onChanged} reports from now on, on every copy. The record of a copy that arrives
     * later begins with {@code ADDED} for the entries that it arrived with.
     */
    <K, V> Recording<MapChange<K, V>> changesOf(Function<? super T, NetworkMap<K, V>> map);

    /** Records the new values that a variable's {@code onChanged} reports from now on, on every copy. */
    <V> Recording<V> valuesOf(Function<? super T, NetworkVariable<V>> variable);
}

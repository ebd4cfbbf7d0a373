package dev.replicheck.testkit.cluster;

import dev.replicheck.runtime.store.RecordVersion;
import java.time.Duration;
import java.util.Optional;

/**
 * The simulated store. When healthy it answers within 5 ms. A fault applies to the operations that begin while it
 * lasts, until {@link #heal} or until the simulation heals.
 */
public interface ClusterStore {
    /** Makes each operation take this much longer. */
    void slow(Duration delay);

    /** Delays each operation by its own span, up to this one, so that operations overtake each other. */
    void reorder(Duration longestDelay);

    /** Makes operations fail without effect. */
    void fail();

    /** Makes operations take effect and never answer. */
    void loseReplies();

    /** Keeps a node's operations from reaching the store. They arrive, in order, at {@link #heal}. */
    void hold(Server node);

    /** Does as {@link #hold} for every node. */
    void stall();

    /** Ends the faults of the store. In a step's {@code undoAfter}, it ends only those that the step started. */
    void heal();

    /** Returns another store, which is empty, as a mistyped path gives. See {@link Server#restartOn}. */
    ClusterStore blank();

    /** Returns another store, which holds what this one does now, as a backup does. See {@link Server#restartOn}. */
    ClusterStore copy();

    /** Whether the store has a record of the entity. */
    boolean contains(Replicas<?> entity);

    /** The version that the store holds for the entity. A deleted record keeps its version. */
    Optional<RecordVersion> versionOf(Replicas<?> entity);

    /** The bytes of the entity's record. */
    Optional<byte[]> recordOf(Replicas<?> entity);

    /** How many saves of the entity the store has accepted, repeats and deletions included. */
    int saves(Replicas<?> entity);

    /** How many saves of the entity the store has refused for being older than its record. */
    int refusedSaves(Replicas<?> entity);
}

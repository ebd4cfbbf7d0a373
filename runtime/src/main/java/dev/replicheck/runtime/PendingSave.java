package dev.replicheck.runtime;

/** The promise that an entity's writes so far become durable. It stays open for good if they are lost first. */
public interface PendingSave {
    /** Returns whether they are durable. */
    boolean isSaved();

    /** Runs {@code action} on this worker once they are, or now. By then the entity may have another authority. */
    void then(Runnable action);
}

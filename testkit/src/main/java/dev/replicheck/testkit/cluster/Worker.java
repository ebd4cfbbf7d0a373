package dev.replicheck.testkit.cluster;

import dev.replicheck.runtime.WorkerNode;

/** A node that can be the authority of entities. */
public interface Worker extends Server, GameNode {
    @Override
    WorkerNode node();

    /** Whether the worker is running, has a lease at this instant, and has run the game's start-up. */
    boolean isReady();

    /** Starts to hand every entity to other workers, and then leaves. Healing does not bring it back. */
    void drain();

    /** Starts a clean stop, which freezes and saves, and hands nothing over. Healing does not bring it back. */
    void stop();
}

package dev.replicheck.runtime.binding;

/** A component that replicates through an explicit chunk. It stays bound through handovers; only its role changes. */
public interface NetBindable {
    /** Returns the chunk to replicate. It is called only where the entity is spawned or restored, before activation. */
    ReplicaChunk getNetworkBinding();

    /** Gives a proxy its chunk, before activation, with the state already there. */
    void setNetworkBinding(ReplicaChunk chunk);

    /** Runs once when the replica goes. No callback of the chunk's follows it. */
    void unbindFromNetwork();
}

package dev.replicheck.runtime.binding;

import java.util.function.Supplier;

/** Where a game registers its explicit chunks. */
public interface NetworkContext {
    /** Registers a chunk with all of its data sets, maps and RPCs. Proxies create theirs with {@code factory}. */
    void register(Class<? extends ReplicaChunk> type, Supplier<? extends ReplicaChunk> factory);
}

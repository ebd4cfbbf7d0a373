package dev.replicheck.testkit.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.store.Store;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.choice.Overrides;
import dev.replicheck.testkit.internal.store.SimulatedStore;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

class SimulatedStoreContractTest extends StoreContract {
    private final World world = new World(1, Overrides.NONE, false);
    private final Store store = new SimulatedStore(world).seenFrom("worker-1");

    @Override
    Store store() {
        return store;
    }

    @Override
    <T> T await(CompletionStage<T> operation) {
        CompletableFuture<T> reply = operation.toCompletableFuture();
        assertThat(world.runUntil(reply::isDone, Long.MAX_VALUE)).isTrue();
        return reply.join();
    }
}

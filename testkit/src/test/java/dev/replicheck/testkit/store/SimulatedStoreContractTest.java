package dev.replicheck.testkit.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.store.Store;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.choice.Overrides;
import dev.replicheck.testkit.internal.store.SimulatedStore;
import dev.replicheck.testkit.internal.store.StoreFaults.Kind;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

class SimulatedStoreContractTest extends StoreContract {
    private final World world = new World(1, Overrides.NONE, false);
    private final SimulatedStore database = new SimulatedStore(world);
    private final Store store = database.seenFrom("worker-1");

    @Override
    Store store() {
        return store;
    }

    @Override
    void loseTheAnswerOf(Function<Store, CompletionStage<?>> operation) {
        database.faults.start(Kind.LOSING_REPLIES, 0);
        CompletableFuture<?> reply = operation.apply(store).toCompletableFuture();
        database.faults.endAll();
        assertThat(world.runUntil(reply::isDone, world.now() + 1_000_000_000)).isFalse();
    }

    @Override
    void restartTheDatabase() {
        database.faults.start(Kind.FAILING, 0);
        assertThatThrownBy(() -> await(store.openDirectory())).hasMessageContaining("failing");
        database.faults.endAll();
    }

    @Override
    <T> T await(CompletionStage<T> operation) {
        CompletableFuture<T> reply = operation.toCompletableFuture();
        assertThat(world.runUntil(reply::isDone, Long.MAX_VALUE)).isTrue();
        return reply.join();
    }
}

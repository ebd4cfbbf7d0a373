package dev.replicheck.testkit.internal.store;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.store.RecordVersion;
import dev.replicheck.runtime.store.Store;
import dev.replicheck.runtime.store.StoredDirectory;
import dev.replicheck.runtime.store.StoredRecord;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.choice.ChoiceStream;
import dev.replicheck.testkit.internal.store.StoreFaults.Kind;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A store on virtual time. An operation travels, takes effect in one step, and its reply travels back. One that has left
 * its node still takes effect after that node has crashed.
 */
public final class SimulatedStore {
    private static final String DONE = ": done";
    private static final long ONE_WAY_NANOS = 500_000;
    private static final long JITTER_NANOS = 2_000_000;

    private final World world;
    private final String description;
    private final StoreContents contents;
    private final StoreFaults faults;

    public SimulatedStore(World world) {
        this(world, "the cluster's store", new StoreContents(), new StoreFaults(world));
    }

    private SimulatedStore(World world, String description, StoreContents contents, StoreFaults faults) {
        this.world = world;
        this.description = description;
        this.contents = contents;
        this.faults = faults;
    }

    /** Another store, which is empty and has this one's faults. */
    public SimulatedStore blank() {
        return new SimulatedStore(world, "a blank store", new StoreContents(), faults);
    }

    /** Another store, which holds what this one does now and has its faults. */
    public SimulatedStore copy() {
        return new SimulatedStore(world, "a copy of " + description, contents.copy(), faults);
    }

    public StoreContents contents() {
        return contents;
    }

    public StoreFaults faults() {
        return faults;
    }

    /** The store as one node reaches it. Futures complete in an event of no host. */
    public Store seenFrom(String node) {
        return new Access(node, world.choices().stream("store of " + node));
    }

    private final class Access implements Store {
        private final String node;
        private final ChoiceStream noise;

        Access(String node, ChoiceStream noise) {
            this.node = node;
            this.noise = noise;
        }

        @Override
        public CompletionStage<RecordVersion> save(EntityId id, RecordVersion version, byte @Nullable [] data) {
            byte[] sent = StoreContents.copy(data);
            contents.listener().asked(node, id, version, sent);
            CompletionStage<RecordVersion> reply = send(
                    () -> contents.save(id, version, sent),
                    stored -> (sent == null ? "delete " : "save ") + id + " at " + text(version)
                            + (stored == null
                                    ? ""
                                    : stored.equals(version) ? DONE : ": refused, since it has " + text(stored)));
            reply.whenComplete((stored, failure) -> contents.listener().answered(node, id, version, failure == null));
            return reply;
        }

        @Override
        public CompletionStage<StoredRecord> restore(EntityId id, int line, int epoch) {
            return send(
                    () -> contents.restore(id, line, epoch),
                    found -> "restore " + id + " for epoch " + epoch
                            + (found == null ? "" : found.data() == null ? ": no record" : DONE));
        }

        @Override
        public CompletionStage<StoredDirectory> openDirectory() {
            return send(
                    contents::openDirectory,
                    opened -> "open the directory" + (opened == null ? "" : ": term " + opened.term()));
        }

        @Override
        public CompletionStage<Boolean> commitDirectory(long term, long batch, Map<String, byte @Nullable []> changes) {
            Map<String, byte @Nullable []> sent = new TreeMap<>(changes);
            sent.replaceAll((key, row) -> StoreContents.copy(row));
            return send(
                    () -> contents.commitDirectory(term, batch, sent),
                    accepted -> "commit " + sent.keySet() + " to the directory"
                            + (accepted == null ? "" : accepted ? DONE : ": refused, since term " + term + " is over"));
        }

        @Override
        public String description() {
            return description;
        }

        /** The story says what was asked and, unless it is given null for a failure, what came of that. */
        private <T> CompletionStage<T> send(Supplier<T> step, Function<@Nullable T, String> story) {
            CompletableFuture<T> reply = new CompletableFuture<>();
            boolean fails = faults.has(Kind.FAILING);
            boolean losesReply = faults.has(Kind.LOSING_REPLIES);
            long back = ONE_WAY_NANOS + noise.below(JITTER_NANOS);
            Runnable arrival = () -> {
                T result = fails ? null : step.get();
                if (world.trace().isRecording()) {
                    String end = fails ? ": failed" : losesReply ? ", and the reply is lost" : "";
                    world.trace()
                            .note(
                                    node,
                                    "store",
                                    null,
                                    null,
                                    "the store was asked to " + story.apply(result) + end,
                                    null);
                }
                if (fails) {
                    after(back, () -> reply.completeExceptionally(new IOException("The simulated store is failing")));
                } else if (!losesReply) {
                    after(back, () -> reply.complete(result));
                }
            };
            if (faults.holds(node)) {
                faults.onRelease(node, () -> after(ONE_WAY_NANOS, arrival));
            } else {
                after(ONE_WAY_NANOS + noise.below(JITTER_NANOS) + faults.delay(Kind.SLOW) + shuffle(), arrival);
            }
            return reply;
        }

        private long shuffle() {
            return faults.has(Kind.REORDERING) ? noise.below(faults.delay(Kind.REORDERING)) : 0;
        }

        private void after(long delay, Runnable task) {
            world.at(World.plus(world.now(), delay), "the store", task);
        }
    }

    private static String text(RecordVersion version) {
        return "v" + version.epoch() + "." + version.sequence();
    }
}

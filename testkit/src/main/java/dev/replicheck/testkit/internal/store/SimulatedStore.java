package dev.replicheck.testkit.internal.store;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.store.RecordVersion;
import dev.replicheck.runtime.store.Store;
import dev.replicheck.runtime.store.StoredDirectory;
import dev.replicheck.runtime.store.StoredRecord;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.choice.ChoiceStream;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import dev.replicheck.testkit.internal.store.StoreFaults.Kind;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * A store on virtual time. An operation travels, takes effect in one step, and its reply travels back. One that has left
 * its node still takes effect after that node has crashed.
 */
public final class SimulatedStore {
    private static final String DONE = ": done";
    private static final long ONE_WAY_NANOS = 500_000;
    private static final long JITTER_NANOS = 2_000_000;

    public final StoreContents contents;
    public final StoreFaults faults;
    private final World world;
    private final String description;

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
            contents.listener.asked(node, id, version, sent);
            return new RoundTrip<RecordVersion>() {
                @Override
                RecordVersion perform() {
                    return contents.save(id, version, sent);
                }

                @Override
                String story(@Nullable RecordVersion stored) {
                    return (sent == null ? "delete " : "save ") + id + " at " + text(version)
                            + (stored == null
                                    ? ""
                                    : stored.equals(version) ? DONE : ": refused, since it has " + text(stored));
                }

                @Override
                void replied() {
                    contents.listener.answered(node, id, version, !fails);
                }
            }.send();
        }

        @Override
        public CompletionStage<StoredRecord> restore(EntityId id, int line, int epoch) {
            return new RoundTrip<StoredRecord>() {
                @Override
                StoredRecord perform() {
                    return contents.restore(id, line, epoch);
                }

                @Override
                String story(@Nullable StoredRecord found) {
                    return "restore " + id + " for epoch " + epoch
                            + (found == null ? "" : found.data() == null ? ": no record" : DONE);
                }
            }.send();
        }

        @Override
        public CompletionStage<StoredDirectory> openDirectory() {
            return new RoundTrip<StoredDirectory>() {
                @Override
                StoredDirectory perform() {
                    return contents.openDirectory();
                }

                @Override
                String story(@Nullable StoredDirectory opened) {
                    return "open the directory" + (opened == null ? "" : ": term " + opened.term());
                }
            }.send();
        }

        @Override
        public CompletionStage<Boolean> commitDirectory(long term, long batch, Map<String, byte @Nullable []> changes) {
            Map<String, byte @Nullable []> sent = StoreContents.copy(changes);
            return new RoundTrip<Boolean>() {
                @Override
                Boolean perform() {
                    return contents.commitDirectory(term, batch, sent);
                }

                @Override
                String story(@Nullable Boolean accepted) {
                    return "commit " + sent.keySet() + " to the directory"
                            + (accepted == null ? "" : accepted ? DONE : ": refused, since term " + term + " is over");
                }
            }.send();
        }

        @Override
        public String description() {
            return description;
        }

        /** It runs twice: as it reaches the store, and as its reply reaches the node. */
        private abstract class RoundTrip<T> implements Runnable {
            final boolean fails = faults.has(Kind.FAILING);
            private final CompletableFuture<T> reply = new CompletableFuture<>();
            private final boolean losesReply = faults.has(Kind.LOSING_REPLIES);
            private final long wayBack = ONE_WAY_NANOS + noise.below(JITTER_NANOS);
            private boolean hasArrived;
            private @Nullable T result;

            abstract T perform();

            /** What was asked and, unless the result is null for a failure, what came of that. */
            abstract String story(@Nullable T outcome);

            void replied() {}

            CompletionStage<T> send() {
                if (faults.holds(node)) {
                    faults.onRelease(node, () -> runAfter(ONE_WAY_NANOS));
                } else {
                    long delay = ONE_WAY_NANOS + noise.below(JITTER_NANOS) + faults.delay(Kind.SLOW);
                    runAfter(delay + (faults.has(Kind.REORDERING) ? noise.below(faults.delay(Kind.REORDERING)) : 0));
                }
                return reply;
            }

            @Override
            public void run() {
                if (!hasArrived) {
                    arrive();
                    return;
                }
                replied();
                if (fails) {
                    reply.completeExceptionally(new IOException("The simulated store is failing"));
                } else {
                    reply.complete(result);
                }
            }

            private void arrive() {
                hasArrived = true;
                result = fails ? null : perform();
                if (world.trace().isRecording()) {
                    String text = story(result) + (fails ? ": failed" : losesReply ? ", and the reply is lost" : "");
                    world.trace().note(node, "store", null, null, "the store was asked to " + text, null);
                }
                if (fails || !losesReply) {
                    runAfter(wayBack);
                }
            }

            private void runAfter(long delay) {
                world.at(Scheduler.plus(world.now(), delay), "the store", this);
            }
        }
    }

    private static String text(RecordVersion version) {
        return "v" + version.epoch() + "." + version.sequence();
    }
}

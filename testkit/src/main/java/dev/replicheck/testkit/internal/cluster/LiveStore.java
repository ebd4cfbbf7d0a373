package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.store.RecordVersion;
import dev.replicheck.runtime.store.StoredRecord;
import dev.replicheck.testkit.cluster.ClusterStore;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Server;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.store.SimulatedStore;
import dev.replicheck.testkit.internal.store.StoreFaults.Kind;
import java.time.Duration;
import java.util.Optional;

/** The simulated store as a test sees it. */
record LiveStore(SimulatedStore store) implements ClusterStore {
    @Override
    public void slow(Duration delay) {
        store.faults.start(Kind.SLOW, Times.nanos(delay, "The store's delay"));
    }

    @Override
    public void reorder(Duration longestDelay) {
        store.faults.start(Kind.REORDERING, Times.nanos(longestDelay, "The store's longest delay"));
    }

    @Override
    public void fail() {
        store.faults.start(Kind.FAILING, 0);
    }

    @Override
    public void loseReplies() {
        store.faults.start(Kind.LOSING_REPLIES, 0);
    }

    @Override
    public void hold(Server node) {
        store.faults.hold(node.name());
    }

    @Override
    public void stall() {
        store.faults.start(Kind.STALLED, 0);
    }

    @Override
    public ClusterStore blank() {
        return new LiveStore(store.blank());
    }

    @Override
    public ClusterStore copy() {
        return new LiveStore(store.copy());
    }

    @Override
    public void heal() {
        store.faults.end();
    }

    @Override
    public boolean contains(Replicas<?> entity) {
        return recordOf(entity).isPresent();
    }

    @Override
    public Optional<RecordVersion> versionOf(Replicas<?> entity) {
        return read(entity).map(StoredRecord::version);
    }

    @Override
    public Optional<byte[]> recordOf(Replicas<?> entity) {
        return read(entity).map(StoredRecord::data).map(byte[]::clone);
    }

    @Override
    public int saves(Replicas<?> entity) {
        return store.contents.saves(entity.ref().id());
    }

    @Override
    public int refusedSaves(Replicas<?> entity) {
        return store.contents.refusedSaves(entity.ref().id());
    }

    private Optional<StoredRecord> read(Replicas<?> entity) {
        return Optional.ofNullable(store.contents.read(entity.ref().id()));
    }
}

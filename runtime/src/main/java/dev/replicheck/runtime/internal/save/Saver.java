package dev.replicheck.runtime.internal.save;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.PendingSave;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.authority.Primary;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.lease.Lease;
import dev.replicheck.runtime.internal.node.Alarm;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.StoreRequest;
import dev.replicheck.runtime.internal.node.Ticker;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.record.EntityRecord;
import dev.replicheck.runtime.internal.record.Lineage;
import dev.replicheck.runtime.internal.record.Records;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.store.RecordVersion;
import dev.replicheck.runtime.store.StoredRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Saves a worker's persistent entities, always at a published version. A save outlives the authority that began it, and
 * is repeated until it is answered or a later one of the same line takes its place.
 *
 * <p>A store that falls behind is given no more to do. A checkpoint waits for the answer to the entity's last save, an urgent
 * save for one of the last two, and a repeat for the {@link RetryGate}. Only an entity that leaves is saved regardless.
 */
public final class Saver {
    private static final long CHECKPOINT_NANOS = Duration.ofSeconds(1).toNanos();
    private static final int MAX_PER_TICK = 64;

    private enum State {
        /** The store has acknowledged every write. */
        SAVED,
        /** It has writes that wait for its checkpoint. */
        DIRTY,
        /** It is to be saved at the end of this tick, or as soon as the directory knows it. */
        URGENT,
        /** Every write is on its way to the store. */
        SAVING
    }

    private final NodeLoop loop;
    private final Ticker ticker;
    private final Lease lease;
    // Adds what other protocols keep with an entity.
    private final BiFunction<Primary, EntityRecord, EntityRecord> sections;
    private final Alarm checkpoint;
    private final RetryGate retries;
    // In the order of their checkpoints.
    private final Map<Primary, Long> dirty = new LinkedHashMap<>();
    private final Map<Primary, List<Promise>> urgent = new LinkedHashMap<>();
    private final Map<EntityId, Save> saving = new LinkedHashMap<>();
    // Saves of earlier lines, whose promises may yet turn out to be kept.
    private final Set<Save> overtaken = new LinkedHashSet<>();

    public Saver(NodeLoop loop, Ticker ticker, Lease lease, BiFunction<Primary, EntityRecord, EntityRecord> sections) {
        this.loop = loop;
        this.ticker = ticker;
        this.lease = lease;
        this.sections = sections;
        checkpoint = new Alarm(loop, ticker::request);
        retries = new RetryGate(loop);
    }

    /** Saves a persistent entity at once if its line begins here. */
    public void onEntered(Primary primary) {
        if (primary.state() == Primary.State.UNREGISTERED && primary.replica().isPersistent()) {
            hurry(primary);
        }
    }

    /** Notes a change. The tick that publishes it sets the alarm. */
    public void onChanged(Primary primary) {
        if (!dirty.containsKey(primary) && !urgent.containsKey(primary)) {
            dirty.put(primary, loop.now() + CHECKPOINT_NANOS);
        }
    }

    public void onLeft(Primary primary) {
        dirty.remove(primary);
        urgent.remove(primary);
    }

    public void saveAllSoon() {
        List.copyOf(dirty.keySet()).forEach(this::hurry);
    }

    public PendingSave whenSaved(Primary primary) {
        Promise promise = new Promise();
        switch (stateOf(primary)) {
            case SAVED -> promise.keep();
            case DIRTY, URGENT -> hurry(primary).add(promise);
            case SAVING -> requireNonNull(saving.get(primary.id())).promises.add(promise);
        }
        return promise;
    }

    /** Starts a save of what was just published if there is need, and returns whether the store may still lack some of it. */
    public boolean saveNow(Primary primary) {
        State state = stateOf(primary);
        if (state == State.DIRTY || state == State.URGENT) {
            save(primary);
        }
        return state != State.SAVED;
    }

    /** Saves what was just published by an entity that is leaving the network, and runs {@code then} as a deletion does. */
    public void saveLast(Primary primary, Runnable then) {
        start(primary, primary.replica().version(), recordOf(primary), then);
    }

    /** Deletes a despawned entity's record, and then runs {@code then} unless the lease has been lost meanwhile. */
    public void delete(Primary primary, Runnable then) {
        // A level would place the entity again if it had no record at all, so it keeps an empty one.
        start(primary, primary.replica().version().next(), primary.id().isStatic() ? Bytes.NONE : null, then);
    }

    /** Starts the saves that are due. No game code may have run since the tick was published. */
    public void saveDue() {
        if (dirty.isEmpty() && urgent.isEmpty()) {
            return;
        }
        long now = loop.now();
        List<Primary> due = urgent.isEmpty() ? new ArrayList<>() : new ArrayList<>(urgent.keySet());
        for (Map.Entry<Primary, Long> entry : dirty.entrySet()) {
            if (entry.getValue() > now) {
                // An alarm that is set already is for this checkpoint or an earlier one.
                checkpoint.set(entry.getValue() - now);
                break;
            }
            due.add(entry.getKey());
        }
        int started = 0;
        for (Primary primary : due) {
            if (primary.state() == Primary.State.REGISTERED && hasRoom(primary)) {
                save(primary);
                if (++started == MAX_PER_TICK) {
                    ticker.request();
                    return;
                }
            }
        }
    }

    /** Gives up on every save, since the entities are being restored elsewhere. */
    public void clear() {
        underWay().forEach(save -> save.request.abandon());
        saving.clear();
        overtaken.clear();
    }

    /** Returns whether game code still waits for a save that it asked for by then. */
    public boolean hasPromiseMadeBy(long nanos) {
        List<Promise> promises = new ArrayList<>();
        urgent.values().forEach(promises::addAll);
        underWay().forEach(save -> promises.addAll(save.promises));
        promises.removeIf(promise -> promise.kept || promise.madeAt > nanos);
        return !promises.isEmpty();
    }

    public @Nullable String pendingWork() {
        if (!saving.isEmpty() || !overtaken.isEmpty()) {
            Collection<Save> oldestFirst = saving.isEmpty() ? overtaken : saving.values();
            return "the store to save '" + oldestFirst.iterator().next().name + "'";
        }
        Set<Primary> waiting = urgent.isEmpty() ? dirty.keySet() : urgent.keySet();
        return waiting.isEmpty()
                ? null
                : "the checkpoint of '" + waiting.iterator().next().replica().name() + "'";
    }

    private boolean hasRoom(Primary primary) {
        Save last = saving.get(primary.id());
        if (last == null
                || last.version.line() != primary.replica().version().line()
                || last.isReplaceable
                || (last.unansweredBefore == 0 && urgent.containsKey(primary))) {
            return true;
        }
        last.holdsUpAnother = true;
        return false;
    }

    private List<Save> underWay() {
        List<Save> all = new ArrayList<>(saving.values());
        all.addAll(overtaken);
        return all;
    }

    private State stateOf(Primary primary) {
        if (urgent.containsKey(primary)) {
            return State.URGENT;
        }
        if (dirty.containsKey(primary)) {
            return State.DIRTY;
        }
        return saving.containsKey(primary.id()) ? State.SAVING : State.SAVED;
    }

    private List<Promise> hurry(Primary primary) {
        ticker.request();
        dirty.remove(primary);
        return urgent.computeIfAbsent(primary, absent -> new ArrayList<>());
    }

    private void save(Primary primary) {
        Replica replica = primary.replica();
        loop.check(primary.state() == Primary.State.REGISTERED, "only a registered primary is saved", primary.id());
        loop.check(!replica.published().isOpening(), "a save is of a published state", primary.id());
        start(primary, replica.version(), recordOf(primary), null);
    }

    private byte[] recordOf(Primary primary) {
        return sections.apply(primary, Records.capture(primary.replica(), primary.undeclared()))
                .encode();
    }

    private void start(Primary primary, EntityVersion version, byte @Nullable [] record, @Nullable Runnable then) {
        Save save = new Save(primary.replica(), version, record, then);
        save.promises.addAll(urgent.getOrDefault(primary, List.of()));
        onLeft(primary);
        Save earlier = saving.put(primary.id(), save);
        if (earlier != null && earlier.version.line() == version.line()) {
            loop.check(!earlier.version.isAfter(version), "saves never go back", primary.id());
            earlier.request.abandon();
            save.unansweredBefore = earlier.unansweredBefore + 1;
            for (Promise promise : earlier.promises) {
                if (!promise.kept) {
                    save.promises.add(promise);
                }
            }
        } else if (earlier != null) {
            overtaken.add(earlier);
        }
        loop.probe().moment(Moments.SAVE, save.name);
        save.request.attempt();
    }

    /** One version on its way to the store. A later one takes over its promises, and either may keep them. */
    private final class Save {
        final EntityId id;
        final String name;
        final EntityVersion version;

        final List<Promise> promises = new ArrayList<>();
        StoreRequest<?> request;
        int unansweredBefore;
        boolean holdsUpAnother;
        /** It has failed while the store works. The fault may lie in this record, so it must not keep the next one back. */
        boolean isReplaceable;

        private final int incarnation = lease.incarnation();
        private final @Nullable Runnable then;

        Save(Replica replica, EntityVersion version, byte @Nullable [] record, @Nullable Runnable then) {
            this.version = version;
            this.then = then;
            id = replica.id();
            name = replica.name();

            RecordVersion asked = new RecordVersion(version.line(), version.epoch(), version.sequence());
            request = new StoreRequest<RecordVersion>(
                            loop, "save '" + name + "'", store -> store.save(id, asked, record), this::onStored)
                    .repeatThrough(repeat -> retries.whenAnswered(() -> onStoreWorks(repeat)));
        }

        private void onStoreWorks(Runnable repeat) {
            if (request.hasFailed()) {
                isReplaceable = true;
                letTheNextGo();
            }
            repeat.run();
        }

        private void letTheNextGo() {
            if (holdsUpAnother) {
                holdsUpAnother = false;
                ticker.request();
            }
        }

        private void onStored(RecordVersion stored) {
            Save last = saving.get(id);
            if (last != null) {
                last.unansweredBefore = Math.max(0, last.unansweredBefore - 1);
                last.letTheNextGo();
            }
            boolean isAwaited = saving.remove(id, this) || overtaken.remove(this);
            if (version.equals(new EntityVersion(stored.line(), stored.epoch(), stored.sequence()))) {
                loop.probe().moment(Moments.SAVED, name);
            }
            // A newer record of the same line holds these writes too. One of a newer line may not.
            if (stored.line() == version.line()) {
                promises.forEach(Promise::keep);
            } else if (isAwaited && promises.stream().anyMatch(promise -> !promise.kept)) {
                overtaken.add(this);
                request = new StoreRequest<StoredRecord>(
                        loop, "read the record of '" + name + "'", store -> store.restore(id, 0, 0), this::onRead);
                request.attempt();
            }
            if (then != null && incarnation == lease.incarnation()) {
                then.run();
            }
        }

        private void onRead(StoredRecord stored) {
            byte[] data = stored.data();
            if (overtaken.remove(this) && data != null && data.length > 0) {
                loop.guard("reading the record of '" + name + "'", () -> {
                    if (Lineage.includes(EntityRecord.decode(data), version)) {
                        promises.forEach(Promise::keep);
                    }
                });
            }
        }
    }

    /** What game code waits on for a save. */
    private final class Promise implements PendingSave {
        private final List<Runnable> actions = new ArrayList<>();
        private final long madeAt = loop.now();
        private boolean kept;

        void keep() {
            kept = true;
            actions.forEach(action -> lease.whenValid(() -> loop.guard("an action that waited for a save", action)));
            actions.clear();
        }

        @Override
        public boolean isSaved() {
            return kept;
        }

        @Override
        public void then(Runnable action) {
            if (kept) {
                action.run();
            } else {
                actions.add(action);
            }
        }
    }
}

package dev.replicheck.runtime.internal.worker;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.PendingSave;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.node.Alarm;
import dev.replicheck.runtime.internal.node.StoreRequest;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.record.Records;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.store.RecordVersion;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Saves a worker's persistent entities. A save outlives the authority that began it, and is repeated until it is answered. */
final class Saver {
    private static final long CHECKPOINT_NANOS = Duration.ofSeconds(1).toNanos();
    private static final int MAX_PER_TICK = 64;

    /** One version on its way to the store. A later one takes over its tickets, and either may complete them. */
    private static final class Save {
        final EntityVersion version;
        final String name;
        final List<SaveTicket> tickets = new ArrayList<>();

        @Nullable
        StoreRequest<RecordVersion> request;

        Save(EntityVersion version, String name) {
            this.version = version;
            this.name = name;
        }
    }

    private final Worker worker;
    private final Alarm checkpoint;
    // In the order of their checkpoints.
    private final Map<Primary, Long> unsaved = new LinkedHashMap<>();
    private final Map<Primary, List<SaveTicket>> urgent = new LinkedHashMap<>();
    private final Map<EntityId, Save> latest = new LinkedHashMap<>();
    private int generation;

    Saver(Worker worker) {
        this.worker = worker;
        checkpoint = new Alarm(worker.loop(), () -> worker.node.ticker().request());
    }

    /** Notes a change. The tick that publishes it sets the alarm. */
    void onChanged(Primary primary) {
        unsaved.putIfAbsent(primary, worker.loop().now() + CHECKPOINT_NANOS);
    }

    /** Saves at the end of this tick, or as soon as the directory knows the entity. */
    List<SaveTicket> saveSoon(Primary primary) {
        worker.node.ticker().request();
        return urgent.computeIfAbsent(primary, absent -> new ArrayList<>());
    }

    void saveAllSoon() {
        unsaved.keySet().forEach(this::saveSoon);
    }

    PendingSave whenSaved(Primary primary) {
        SaveTicket ticket = new SaveTicket();
        Save underWay = latest.get(primary.id());
        if (unsaved.containsKey(primary) || urgent.containsKey(primary)) {
            saveSoon(primary).add(ticket);
        } else if (underWay != null) {
            underWay.tickets.add(ticket);
        } else {
            ticket.complete(worker.node);
        }
        return ticket;
    }

    /** Starts a save of what was just published if there is need, and returns whether the store may still lack some of it. */
    boolean saveNow(Primary primary) {
        if (unsaved.containsKey(primary) || urgent.containsKey(primary)) {
            save(primary);
        }
        return latest.containsKey(primary.id());
    }

    void delete(Primary primary, EntityVersion version, Runnable then) {
        // A level would place the entity again if it had no record at all, so it keeps an empty one.
        start(primary, version, primary.id().isStatic() ? Bytes.NONE : null, then);
    }

    void saveDue() {
        if (unsaved.isEmpty() && urgent.isEmpty()) {
            return;
        }
        long now = worker.loop().now();
        List<Primary> due = Stream.concat(
                        urgent.keySet().stream(),
                        unsaved.entrySet().stream()
                                .takeWhile(entry -> entry.getValue() <= now)
                                .map(Map.Entry::getKey))
                .filter(primary -> primary.registered)
                .distinct()
                .limit(MAX_PER_TICK)
                .toList();
        due.forEach(this::save);
        if (due.size() == MAX_PER_TICK) {
            worker.node.ticker().request();
        }
        // An alarm that is set already is for this checkpoint or an earlier one.
        unsaved.values().stream().filter(at -> at > now).findFirst().ifPresent(at -> checkpoint.set(at - now));
    }

    void forget(Primary primary) {
        unsaved.remove(primary);
        urgent.remove(primary);
    }

    /** Gives up on every save, since the entities are being restored elsewhere. */
    void clear() {
        generation++;
        latest.values().forEach(save -> requireNonNull(save.request).abandon());
        latest.clear();
    }

    @Nullable
    String pendingWork() {
        if (!latest.isEmpty()) {
            return "the store to save '" + latest.values().iterator().next().name + "'";
        }
        Map<Primary, ?> waiting = urgent.isEmpty() ? unsaved : urgent;
        return waiting.isEmpty()
                ? null
                : "the checkpoint of '"
                        + waiting.keySet().iterator().next().replica.name() + "'";
    }

    private void save(Primary primary) {
        byte[] record = Records.capture(primary.replica, primary.undeclared).encode();
        start(primary, primary.replica.version(), record, () -> {});
    }

    private void start(Primary primary, EntityVersion version, byte @Nullable [] record, Runnable then) {
        EntityId id = primary.id();
        boolean deletion = record == null || record.length == 0;
        Save save = new Save(version, primary.replica.name());
        save.tickets.addAll(urgent.getOrDefault(primary, List.of()));
        forget(primary);
        Save earlier = latest.put(id, save);
        if (earlier != null && earlier.version.line() == version.line()) {
            requireNonNull(earlier.request).abandon();
            earlier.tickets.stream().filter(ticket -> !ticket.isSaved()).forEach(save.tickets::add);
        }
        int startedIn = generation;
        RecordVersion asked = new RecordVersion(version.line(), version.epoch(), version.sequence());
        worker.loop().probe().saving(id, version, deletion);
        worker.moment(Moments.SAVE, save.name);
        save.request = new StoreRequest<>(
                worker.loop(), "save '" + save.name + "'", store -> store.save(id, asked, record), stored -> {
                    latest.remove(id, save);
                    if (stored.equals(asked)) {
                        worker.loop().probe().saved(id, version, deletion);
                        worker.moment(Moments.SAVED, save.name);
                    }
                    // A newer record of the same line holds these writes too. One of a newer line may not.
                    if (stored.line() == asked.line()) {
                        save.tickets.forEach(ticket -> ticket.complete(worker.node));
                    }
                    if (startedIn == generation) {
                        then.run();
                    }
                });
        save.request.attempt();
    }
}

package dev.replicheck.runtime.internal.authority;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Recorded;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Register;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Shelve;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Unregister;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Message;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A worker's entries into and removals from the directory. Each is repeated on every new connection until it is stored. */
public final class Registrar {
    private final Consumer<Message> coordinator;
    private final Map<Recorded, Message> unanswered = new LinkedHashMap<>();
    // From a despawn until its removal is stored, which for a persistent entity follows the deletion of its record.
    private final Map<EntityId, Integer> retiring = new LinkedHashMap<>();

    public Registrar(Consumer<Message> coordinator) {
        this.coordinator = coordinator;
    }

    void register(EntityId id, EntityVersion version, boolean restorable) {
        send(new Recorded(id, version.epoch(), false), new Register(id, version.line(), version.epoch(), restorable));
    }

    public void retire(EntityId id, int epoch) {
        retiring.put(id, epoch);
    }

    public void unregister(EntityId id, int epoch) {
        retiring.merge(id, epoch, Math::max);
        send(new Recorded(id, epoch, true), new Unregister(id, epoch));
    }

    public void shelve(EntityId id, int epoch) {
        retiring.merge(id, epoch, Math::max);
        send(new Recorded(id, epoch, true), new Shelve(id, epoch));
    }

    /** Returns whether this worker has despawned the entity at that epoch or later, and the directory may not know. */
    public boolean isRetiring(EntityId id, int epoch) {
        return retiring.getOrDefault(id, 0) >= epoch;
    }

    public void onRecorded(Recorded recorded) {
        unanswered.remove(recorded);
        if (recorded.removal()) {
            retiring.remove(recorded.id(), recorded.epoch());
        }
    }

    public void resend() {
        unanswered.values().forEach(coordinator);
    }

    public void clear() {
        unanswered.clear();
        retiring.clear();
    }

    public @Nullable String pendingWork() {
        return unanswered.isEmpty()
                ? null
                : "the directory to record the entity "
                        + unanswered.keySet().iterator().next().id();
    }

    private void send(Recorded answer, Message request) {
        unanswered.put(answer, request);
        coordinator.accept(request);
    }
}

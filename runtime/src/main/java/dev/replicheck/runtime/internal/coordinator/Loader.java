package dev.replicheck.runtime.internal.coordinator;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.coordinator.ConnectedNodes.ConnectedNode;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.StoreRequest;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.record.DirectoryRows.EntityRow;
import dev.replicheck.runtime.internal.wire.LoadMessage;
import dev.replicheck.runtime.internal.wire.LoadMessage.Load;
import dev.replicheck.runtime.internal.wire.LoadMessage.Loaded;
import dev.replicheck.runtime.internal.wire.LoadMessage.Purpose;
import dev.replicheck.runtime.store.StoredRecord;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gets an entity into the world for a worker that asks, or says that it is gone. Workers repeat what is not answered.
 *
 * <p>An unloaded entity is a record with no row. Its row is removed only after its last save, and only this class gives it
 * a new one. So while there is none the record stands still, and its version says which line and epoch come next.
 */
final class Loader {
    private final NodeLoop loop;
    private final ConnectedNodes nodes;
    private final Leases leases;
    private final Directory directory;
    // The records that are being read, and each asker's latest request.
    private final Map<EntityId, Map<Integer, Load>> reading = new LinkedHashMap<>();

    Loader(NodeLoop loop, ConnectedNodes nodes, Leases leases, Directory directory) {
        this.loop = loop;
        this.nodes = nodes;
        this.leases = leases;
        this.directory = directory;
    }

    void onMessage(LoadMessage message) {
        if (message instanceof Load load) {
            onLoad(load);
        } else if (message instanceof Loaded answer
                && (answer.line() != Loaded.ABSENT || (!answer.id().isKeyed() && directory.row(answer.id()) == null))) {
            tell(answer.asker(), answer);
        }
    }

    @Nullable
    String pendingWork() {
        return reading.isEmpty() ? null : "the store to look for a keyed entity";
    }

    private void onLoad(Load load) {
        EntityId id = load.id();
        EntityRow row = directory.row(id);
        if (row == null && id.isKeyed()) {
            read(load);
        } else if (row == null && leases.isHeld(Directory.spawnerOf(id))) {
            // Its answer comes behind any registration that is still on its way.
            tell(Directory.spawnerOf(id), load);
        } else if (row == null || row.isOffTheNetwork()) {
            tell(load.asker(), load.answer(Loaded.ABSENT));
        } else if (!row.restoring()) {
            // Only its worker knows whether it is being unloaded.
            tell(row.worker(), load);
        }
    }

    private void read(Load load) {
        EntityId id = load.id();
        boolean isFirst = !reading.containsKey(id);
        reading.computeIfAbsent(id, absent -> new LinkedHashMap<>()).put(load.asker(), load);
        if (isFirst) {
            // No version is before this one, so it only reads.
            new StoreRequest<StoredRecord>(
                            loop, "look for " + id, store -> store.restore(id, 0, 0), stored -> onRead(id, stored))
                    .attempt();
        }
    }

    private void onRead(EntityId id, StoredRecord stored) {
        loop.check(directory.row(id) == null, "a keyed entity gets a row only by being loaded", id);
        for (Load load : requireNonNull(reading.remove(id)).values()) {
            ConnectedNode asker = nodes.worker(load.asker());
            if (stored.data() == null && load.purpose() != Purpose.CREATE) {
                tell(load.asker(), load.answer(Loaded.ABSENT));
            } else if (asker != null) {
                asker.tell(load.answer(Loaded.GRANTED));
                directory.loadOn(asker, id, stored.version());
                loop.probe().moment(Moments.LOAD_GRANT, asker.hello.name());
                return;
            }
        }
    }

    private void tell(int incarnation, LoadMessage message) {
        ConnectedNode worker = nodes.worker(incarnation);
        if (worker != null) {
            worker.tell(message);
        }
    }
}

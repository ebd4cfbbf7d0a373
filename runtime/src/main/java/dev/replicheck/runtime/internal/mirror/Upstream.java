package dev.replicheck.runtime.internal.mirror;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.link.Switchboard;
import dev.replicheck.runtime.internal.node.Alarm;
import dev.replicheck.runtime.internal.wire.DirectoryMessage;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Locate;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Located;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Member;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Members;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.LinkMessage.Challenge;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Despawn;
import dev.replicheck.runtime.internal.wire.StateMessage.NotMine;
import dev.replicheck.runtime.internal.wire.StateMessage.Released;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.StateMessage.Want;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Merges the workers' streams into one in which each entity only moves forward. An entity that no connected worker
 * speaks for is an orphan: it is kept, and asked after until a worker sends it or the directory says that it is gone.
 */
public final class Upstream {
    private static final long INQUIRY_NANOS = Duration.ofMillis(500).toNanos();

    /** The worker or gateway that holds the copies. */
    public interface Sink {
        void introduce(Challenge challenge, Peer peer);

        /** Hears that a worker has accepted a new connection. */
        default void onSubscribed(Peer peer) {}

        @Nullable
        EntityVersion versionOf(EntityId id);

        /** Gets a state that is newer than the copy, if there is one. */
        void apply(Snapshot snapshot);

        /** Gets the change that follows the copy's version. */
        void apply(Delta delta);

        /** Drops the copy, if there is one. The floor is {@link EntityVersion#NONE} if no version of it is known. */
        void remove(EntityId id, EntityVersion floor);

        /** Gets what is not about versions. */
        void onOther(Message message, int worker);
    }

    private final Switchboard switchboard;
    private final CoordinatorLink coordinator;
    private final Sink sink;
    private final Alarm inquiry;
    private final Floors floors = new Floors();
    private final Map<Integer, Uplink> uplinks = new TreeMap<>();
    private final Map<EntityId, Integer> sources = new LinkedHashMap<>();
    private final Set<EntityId> orphans = new LinkedHashSet<>();

    public Upstream(Switchboard switchboard, CoordinatorLink coordinator, Sink sink) {
        this.switchboard = switchboard;
        this.coordinator = coordinator;
        this.sink = sink;
        inquiry = new Alarm(switchboard.loop(), this::inquire);
    }

    /** Returns the members without those whose process is known to be gone, since a newer one has their name. */
    public static List<Member> current(Members members) {
        Map<String, Member> newest = new LinkedHashMap<>();
        members.members().forEach(member -> newest.put(member.name(), member));
        return List.copyOf(newest.values());
    }

    /** Subscribes to exactly these workers. */
    public void follow(List<Member> workers) {
        for (int incarnation : List.copyOf(uplinks.keySet())) {
            if (workers.stream().noneMatch(worker -> worker.incarnation() == incarnation)) {
                requireNonNull(uplinks.remove(incarnation)).dialer().stop();
            }
        }
        for (Member worker : workers) {
            if (!uplinks.containsKey(worker.incarnation())) {
                Uplink uplink = new Uplink(this, switchboard, worker);
                uplinks.put(worker.incarnation(), uplink);
                uplink.dialer().dial();
            }
        }
    }

    public Floors floors() {
        return floors;
    }

    /** Returns the worker that last spoke for an entity, or is believed to have it. */
    public int sourceOf(EntityId id) {
        return sources.getOrDefault(id, DirectoryMessage.GONE);
    }

    /** Returns the connection to the worker that last spoke for an entity, if it is open. */
    public @Nullable Peer routeTo(EntityId id) {
        Uplink uplink = uplinks.get(sourceOf(id));
        return uplink == null ? null : uplink.dialer().admitted();
    }

    public void sendToAll(Message message) {
        for (Uplink uplink : uplinks.values()) {
            Peer peer = uplink.dialer().admitted();
            if (peer != null) {
                peer.send(message);
            }
        }
    }

    /** Makes an orphan of an entity that {@code worker} is believed to have. */
    public void expect(EntityId id, int worker) {
        sources.put(id, worker);
        orphans.add(id);
        inquiry.set(INQUIRY_NANOS);
    }

    /** Finds out whether an entity that this node has no copy of exists. The sink gets it, or is told to remove it. */
    public void askAfter(EntityId id) {
        if (!sources.containsKey(id)) {
            expect(id, DirectoryMessage.UNASSIGNED);
            coordinator.send(new Locate(id));
        }
    }

    /** Stops following an entity, because this worker is now its authority. */
    public void forget(EntityId id) {
        sources.remove(id);
        orphans.remove(id);
    }

    public void onLocated(Located located) {
        EntityId id = located.id();
        if (!orphans.contains(id)) {
            return;
        }
        if (located.worker() == DirectoryMessage.GONE) {
            EntityVersion held = sink.versionOf(id);
            remove(id, held == null ? EntityVersion.NONE : held.nextEpoch());
        } else {
            sources.put(id, located.worker());
        }
    }

    public @Nullable String pendingWork() {
        for (Uplink uplink : uplinks.values()) {
            if (!uplink.isSynced()) {
                return "the entities of " + uplink.name();
            }
        }
        return orphans.isEmpty()
                ? null
                : "word of who has the entity " + orphans.iterator().next();
    }

    public void count(Map<String, Integer> sizes) {
        sizes.put("followed entities", sources.size());
        sizes.put("orphans", orphans.size());
    }

    Sink sink() {
        return sink;
    }

    void lostTouchWith(int worker) {
        for (Map.Entry<EntityId, Integer> source : sources.entrySet()) {
            if (source.getValue() == worker) {
                orphans.add(source.getKey());
                inquiry.set(INQUIRY_NANOS);
            }
        }
    }

    void receive(Message message, int worker, Peer peer) {
        if (message instanceof Delta delta) {
            onDelta(delta, worker, peer);
        } else if (message instanceof Snapshot snapshot) {
            onSnapshot(snapshot, worker);
        } else if (message instanceof Despawn despawn) {
            EntityVersion held = sink.versionOf(despawn.id());
            if (held == null || !held.isAfter(despawn.floor())) {
                remove(despawn.id(), despawn.floor());
            }
        } else if (message instanceof Released released) {
            EntityVersion held = sink.versionOf(released.id());
            if (held != null && held.epoch() <= released.epoch() && sources.containsKey(released.id())) {
                expect(released.id(), released.worker());
            }
        } else if (message instanceof NotMine notMine) {
            if (orphans.contains(notMine.id())) {
                coordinator.send(new Locate(notMine.id()));
            }
        } else {
            sink.onOther(message, worker);
        }
    }

    private void onSnapshot(Snapshot snapshot, int worker) {
        EntityId id = snapshot.envelope().id();
        EntityVersion version = snapshot.envelope().version();
        EntityVersion held = sink.versionOf(id);
        if (held == null ? floors.blocks(id, version) : held.isAfter(version)) {
            return;
        }
        sources.put(id, worker);
        orphans.remove(id);
        if (!version.equals(held)) {
            sink.apply(snapshot);
        }
    }

    private void onDelta(Delta delta, int worker, Peer peer) {
        EntityId id = delta.envelope().id();
        EntityVersion version = delta.envelope().version();
        EntityVersion held = sink.versionOf(id);
        if (delta.base().equals(held)) {
            sink.apply(delta);
        } else if ((held == null ? !floors.blocks(id, version) : version.isAfter(held)) && !orphans.contains(id)) {
            expect(id, worker);
            peer.send(new Want(id));
        }
    }

    private void remove(EntityId id, EntityVersion floor) {
        floors.raise(id, floor);
        sink.remove(id, floor);
        forget(id);
    }

    // The worker is asked before the directory, so that its last changes arrive before any news of a despawn.
    private void inquire() {
        for (EntityId id : orphans) {
            Uplink uplink = uplinks.get(sourceOf(id));
            if (uplink == null) {
                coordinator.send(new Locate(id));
            } else if (uplink.isSynced()) {
                uplink.dialer().peer().send(new Want(id));
            }
        }
        if (!orphans.isEmpty()) {
            inquiry.set(INQUIRY_NANOS);
        }
    }
}

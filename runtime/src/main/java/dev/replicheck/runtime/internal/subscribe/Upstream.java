package dev.replicheck.runtime.internal.subscribe;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.link.Connections;
import dev.replicheck.runtime.internal.link.Credentials;
import dev.replicheck.runtime.internal.link.DialHandshake;
import dev.replicheck.runtime.internal.link.Dialer;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.node.Alarm;
import dev.replicheck.runtime.internal.wire.DirectoryMessage;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Locate;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Located;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Member;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.LinkMessage.Welcome;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.StateMessage.Declared;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Despawn;
import dev.replicheck.runtime.internal.wire.StateMessage.NotMine;
import dev.replicheck.runtime.internal.wire.StateMessage.Released;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.StateMessage.Synced;
import dev.replicheck.runtime.internal.wire.StateMessage.Want;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Merges the workers' streams into one in which each entity only moves forward. An entity that no connected worker
 * speaks for is an orphan: it is kept, and asked after until a worker sends it or the directory says that it is gone.
 */
public final class Upstream {
    private static final long INQUIRY_NANOS = Duration.ofMillis(500).toNanos();

    /** The worker or gateway that holds the copies. */
    public interface Sink {

        /** Hears that a worker has accepted a new connection. */
        default void onSubscribed(Peer peer) {}

        @Nullable
        EntityVersion versionOf(EntityId id);

        /** Gets a state from {@code worker} that is newer than the copy, if there is one. */
        void apply(Snapshot snapshot, int worker);

        /** Gets the change that follows the copy's version. */
        void apply(Delta delta);

        /** Drops the copy, if there is one. The floor is {@link EntityVersion#NONE} if no version of it is known. */
        void remove(EntityId id, EntityVersion floor);

        /** Gets what is not about versions. */
        void onOther(Message message, int worker);
    }

    private final Connections connections;
    private final Credentials credentials;
    private final Consumer<Message> coordinator;

    private final Alarm inquiry;
    private final Tombstones tombstones = new Tombstones();
    private final Map<Integer, Uplink> uplinks = new LinkedHashMap<>();
    private final Map<EntityId, Integer> sources = new LinkedHashMap<>();
    private final Set<EntityId> orphans = new LinkedHashSet<>();

    @SuppressWarnings("NullAway.Init")
    private Sink sink;

    @SuppressWarnings("NullAway.Init")
    private Consumer<Declared> onDeclared;

    public Upstream(Connections connections, Credentials credentials, Consumer<Message> coordinator) {
        this.credentials = credentials;
        this.connections = connections;
        this.coordinator = coordinator;
        inquiry = new Alarm(connections.loop(), this::inquire);
    }

    /** Names the receivers, which are built on this. It must come before any other call. */
    public void deliverTo(Sink copies, Consumer<Declared> declarations) {
        sink = copies;
        onDeclared = declarations;
    }

    /** Subscribes to exactly these workers, apart from this node itself. */
    public void follow(List<Member> workers) {
        List<Uplink> gone = new ArrayList<>(uplinks.values());
        for (Member worker : workers) {
            gone.remove(uplinks.get(worker.incarnation()));
        }
        for (Uplink uplink : gone) {
            uplinks.remove(uplink.worker.incarnation());
            uplink.dialer.stop();
        }
        for (Member worker : workers) {
            if (!uplinks.containsKey(worker.incarnation())
                    && !worker.name().equals(connections.loop().name())) {
                Uplink uplink = new Uplink(worker);
                uplinks.put(worker.incarnation(), uplink);
                uplink.dialer.dial();
            }
        }
    }

    /** Ages the tombstones, except while a state that they may have to block is still arriving. */
    public void beat() {
        for (Uplink uplink : uplinks.values()) {
            if (uplink.isInsideLargeFrame()) {
                return;
            }
        }
        tombstones.beat();
    }

    public Tombstones tombstones() {
        return tombstones;
    }

    /** Returns the connection to the worker that last spoke for an entity, if it is open. */
    public @Nullable Peer routeTo(EntityId id) {
        Uplink uplink = uplinks.get(sourceOf(id));
        return uplink == null ? null : uplink.dialer.admitted();
    }

    public void sendToAll(Message message) {
        for (Uplink uplink : uplinks.values()) {
            uplink.dialer.send(message);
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
            locate(id);
        }
    }

    /** Returns the entities that no connected worker speaks for. */
    public Set<EntityId> orphans() {
        return Collections.unmodifiableSet(orphans);
    }

    public boolean isSpokenFor(EntityId id) {
        return sources.containsKey(id) && !orphans.contains(id);
    }

    /** Stops following an entity, because this worker is now its authority. */
    public void forget(EntityId id) {
        sources.remove(id);
        orphans.remove(id);
    }

    public void onLocated(Located located) {
        EntityId id = located.id();
        EntityVersion held = sink.versionOf(id);
        if (!orphans.contains(id) || (held != null && held.epoch() > located.epoch())) {
            return;
        }
        if (located.worker() == DirectoryMessage.GONE) {
            remove(id, held == null ? EntityVersion.NONE : held.nextEpoch());
        } else {
            sources.put(id, located.worker());
        }
    }

    public @Nullable String pendingWork() {
        for (Uplink uplink : uplinks.values()) {
            if (!uplink.synced) {
                return "the entities of " + uplink.worker.name();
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

    private void receive(Message message, int worker, Uplink uplink) {
        if (message instanceof Snapshot snapshot) {
            uplink.snapshotsSeen++;
            onSnapshot(snapshot, worker);
        } else if (message instanceof Despawn despawn) {
            EntityVersion held = sink.versionOf(despawn.id());
            // An epoch that has begun here and published nothing yet is at the floor of the one before.
            if (held == null || !(held.sequence() == 0 ? held.next() : held).isAfter(despawn.floor())) {
                remove(despawn.id(), despawn.floor());
            }
        } else if (message instanceof Released released) {
            EntityVersion held = sink.versionOf(released.id());
            if (held != null && held.epoch() <= released.epoch() && sources.containsKey(released.id())) {
                expect(released.id(), released.worker());
            }
        } else if (message instanceof Declared declared) {
            uplink.dialer.peer().useDatagrams(uplink.worker.address());
            onDeclared.accept(declared);
        } else if (message instanceof NotMine notMine) {
            if (orphans.contains(notMine.id())) {
                locate(notMine.id());
            }
        } else {
            sink.onOther(message, worker);
        }
    }

    private void onSnapshot(Snapshot snapshot, int worker) {
        EntityId id = snapshot.envelope().id();
        EntityVersion version = snapshot.envelope().version();
        EntityVersion held = sink.versionOf(id);
        if (held == null ? tombstones.blocks(id, version) : held.isAfter(version)) {
            return;
        }
        sources.put(id, worker);
        orphans.remove(id);
        if (!version.equals(held)) {
            sink.apply(snapshot, worker);
        }
    }

    private void onDelta(Delta delta, Uplink uplink) {
        EntityId id = delta.envelope().id();
        EntityVersion held = sink.versionOf(id);
        if (delta.base().equals(held)) {
            sink.apply(delta);
            return;
        }
        EntityVersion version = delta.envelope().version();
        if ((held == null ? !tombstones.blocks(id, version) : version.isAfter(held)) && !orphans.contains(id)) {
            expect(id, uplink.worker.incarnation());
            uplink.want(id);
        }
    }

    private void remove(EntityId id, EntityVersion floor) {
        // Clients choose the ids that are asked after, and this floor would block nothing.
        if (!floor.equals(EntityVersion.NONE)) {
            tombstones.raise(id, floor);
        }
        sink.remove(id, floor);
        forget(id);
    }

    // The worker is asked before the directory, so that its last changes arrive before any news of a despawn.
    private void inquire() {
        for (EntityId id : orphans) {
            Uplink uplink = uplinks.get(sourceOf(id));
            if (uplink == null) {
                locate(id);
            } else if (uplink.synced && !uplink.isInsideLargeFrame()) {
                uplink.want(id);
            }
        }
        if (!orphans.isEmpty()) {
            inquiry.set(INQUIRY_NANOS);
        }
    }

    private void locate(EntityId id) {
        EntityVersion held = sink.versionOf(id);
        coordinator.accept(new Locate(id, held == null ? 0 : held.epoch()));
    }

    /** Returns the worker that last spoke for an entity, or is believed to have it. */
    private int sourceOf(EntityId id) {
        return sources.getOrDefault(id, DirectoryMessage.GONE);
    }

    /** The subscription to one worker. */
    private final class Uplink implements Dialer.Listener {
        final Member worker;
        final Dialer dialer;
        /** Whether the worker has sent all that it had when this connection opened. */
        boolean synced;

        long snapshotsSeen;

        Uplink(Member worker) {
            this.worker = worker;
            dialer = new Dialer(
                    connections,
                    worker.name(),
                    List.of(worker.address()),
                    new DialHandshake(credentials, worker.name(), this));
        }

        /** Whether a large state is arriving. To ask for it meanwhile would have it sent twice. */
        boolean isInsideLargeFrame() {
            Peer peer = dialer.admitted();
            return peer != null && peer.isInsideLargeFrame();
        }

        void want(EntityId id) {
            dialer.send(new Want(id, snapshotsSeen));
        }

        @Override
        public void onMessage(Message message) {
            if (message instanceof Delta delta) {
                onDelta(delta, this);
            } else if (message instanceof Welcome) {
                Peer peer = dialer.peer();
                peer.admit();
                if (credentials.schema.hasUnreliable()) {
                    peer.useDatagrams(worker.address());
                }
                sink.onSubscribed(peer);
            } else if (message instanceof Synced) {
                synced = true;
            } else {
                receive(message, worker.incarnation(), this);
            }
        }

        @Override
        public void onClosed() {
            synced = false;
            snapshotsSeen = 0;
            for (Map.Entry<EntityId, Integer> source : sources.entrySet()) {
                if (source.getValue() == worker.incarnation()) {
                    orphans.add(source.getKey());
                    inquiry.set(INQUIRY_NANOS);
                }
            }
        }
    }
}

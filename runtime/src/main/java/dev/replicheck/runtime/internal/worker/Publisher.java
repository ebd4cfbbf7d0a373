package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.link.Credentials;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.LinkMessage.ServerHello;
import dev.replicheck.runtime.internal.wire.LinkMessage.Welcome;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Despawn;
import dev.replicheck.runtime.internal.wire.StateMessage.Released;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.StateMessage.Synced;
import dev.replicheck.runtime.internal.wire.Wire;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sends a worker's entities to its subscribers. One that falls behind is skipped, and gets snapshots when it can read. */
final class Publisher {
    private record Deferred(Subscriber to, Message message) {}

    private final Worker worker;
    private final Map<String, Subscriber> subscribers = new LinkedHashMap<>();
    private final List<Deferred> deferred = new ArrayList<>();

    Publisher(Worker worker) {
        this.worker = worker;
    }

    void accept(Peer peer, ServerHello hello) {
        Subscriber known = subscribers.get(hello.name());
        if (worker.membership.incarnation() == 0) {
            peer.refuse(worker.node.name() + " has no lease yet", false);
            return;
        }
        if (known != null && !Credentials.supersedes(hello, known.hello)) {
            peer.refuse("A later connection of " + hello.name() + " is open", false);
            return;
        }
        if (known != null) {
            known.peer.close();
        }
        Subscriber subscriber = new Subscriber(worker, peer, hello);
        peer.useDatagrams(null);
        peer.setListener(subscriber);
        subscribers.put(hello.name(), subscriber);
        peer.send(new Welcome(worker.node.tick() - 1));
        worker.primaries.all().forEach(subscriber::review);
        worker.node.ticker().request();
    }

    void remove(Subscriber subscriber) {
        subscribers.remove(subscriber.hello.name(), subscriber);
    }

    void closeAll() {
        List.copyOf(subscribers.values()).forEach(subscriber -> subscriber.peer.close());
    }

    @Nullable
    Peer peerOf(String name) {
        Subscriber subscriber = subscribers.get(name);
        return subscriber == null ? null : subscriber.peer;
    }

    int subscriberCount() {
        return subscribers.size();
    }

    /** Sends an epoch's first publication. */
    void open(Primary primary, Snapshot snapshot) {
        byte[] frame = Wire.frame(snapshot);
        // The previous authority's ghosts are not known here, so any that may exist are kept.
        boolean mayBeHeld = snapshot.envelope().version().epoch() > 1;
        for (Subscriber subscriber : subscribers.values()) {
            if (subscriber.wants(primary, mayBeHeld) || subscriber.held.contains(primary.id())) {
                if (subscriber.peer.isCongested()) {
                    subscriber.skip(primary);
                } else {
                    subscriber.owed.remove(primary.id());
                    subscriber.held.add(primary.id());
                    subscriber.peer.sendFrame(frame);
                }
            }
        }
    }

    void publish(Primary primary, Delta delta) {
        byte[] frame = Wire.frame(delta);
        for (Subscriber subscriber : subscribers.values()) {
            if (subscriber.held.contains(primary.id())) {
                if (subscriber.peer.isCongested()) {
                    subscriber.skip(primary);
                } else {
                    subscriber.peer.sendFrame(frame);
                }
            }
            subscriber.review(primary);
        }
    }

    void sendUnreliably(EntityId id, Message message, boolean toGhosts) {
        for (Subscriber subscriber : subscribers.values()) {
            if (subscriber.held.contains(id) && (toGhosts || !subscriber.hello.worker())) {
                subscriber.peer.sendUnreliably(message);
            }
        }
    }

    /** Tells the holders at the end of the tick, after the outcome of any call that caused it. */
    void despawn(EntityId id, EntityVersion floor) {
        forget(id).forEach(holder -> sendLater(holder, new Despawn(id, floor)));
    }

    void release(EntityId id, int epoch, int winner) {
        forget(id).forEach(holder -> holder.peer.send(new Released(id, epoch, winner)));
    }

    /** Stops sending an entity, and returns those who held it. */
    List<Subscriber> forget(EntityId id) {
        List<Subscriber> holders = new ArrayList<>();
        for (Subscriber subscriber : subscribers.values()) {
            subscriber.owed.remove(id);
            if (subscriber.held.remove(id)) {
                holders.add(subscriber);
            }
        }
        return holders;
    }

    void reviewAll() {
        if (worker.node.game().grid() != null) {
            List<Primary> primaries = worker.primaries.all();
            subscribers.values().forEach(subscriber -> primaries.forEach(subscriber::review));
        }
    }

    void sendLater(Subscriber subscriber, Message message) {
        deferred.add(new Deferred(subscriber, message));
        worker.node.ticker().request();
    }

    void sendDespawns() {
        deferred.forEach(next -> next.to().peer.send(next.message()));
        deferred.clear();
    }

    void sendSnapshots() {
        for (Subscriber subscriber : subscribers.values()) {
            if (subscriber.synced && subscriber.owed.isEmpty()) {
                continue;
            }
            Iterator<EntityId> owed = subscriber.owed.iterator();
            while (owed.hasNext() && subscriber.peer.isWritable()) {
                Primary primary = worker.primaries.get(owed.next());
                owed.remove();
                if (primary != null) {
                    pay(subscriber, primary);
                }
            }
            if (!subscriber.synced && subscriber.owed.isEmpty()) {
                subscriber.synced = true;
                subscriber.peer.send(new Synced());
            }
        }
    }

    @Nullable
    String pendingWork() {
        for (Subscriber subscriber : subscribers.values()) {
            if (!subscriber.synced || !subscriber.owed.isEmpty()) {
                return subscriber.hello.name() + " to take its snapshots";
            }
        }
        return deferred.isEmpty() ? null : "the next tick, to send a despawn";
    }

    private static void pay(Subscriber subscriber, Primary primary) {
        if (subscriber.wants(primary, subscriber.held.contains(primary.id()))) {
            subscriber.held.add(primary.id());
            subscriber.peer.send(primary.replica.outflow().snapshot());
        } else if (subscriber.held.remove(primary.id())) {
            subscriber.peer.send(new Despawn(primary.id(), primary.replica.version()));
        }
    }
}

package dev.replicheck.runtime.internal.publish;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.authority.Placement;
import dev.replicheck.runtime.internal.authority.Primaries;
import dev.replicheck.runtime.internal.authority.Primary;
import dev.replicheck.runtime.internal.link.Credentials;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.link.PeerListener;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.Ticker;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.schema.Catalogue;
import dev.replicheck.runtime.internal.state.PublishedState;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.DurableMessage;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.LinkMessage.ServerHello;
import dev.replicheck.runtime.internal.wire.LinkMessage.Welcome;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.StateMessage.Declared;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Despawn;
import dev.replicheck.runtime.internal.wire.StateMessage.NotMine;
import dev.replicheck.runtime.internal.wire.StateMessage.Pin;
import dev.replicheck.runtime.internal.wire.StateMessage.Released;
import dev.replicheck.runtime.internal.wire.StateMessage.Sample;
import dev.replicheck.runtime.internal.wire.StateMessage.Want;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.runtime.math.Vec3;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns the writes of a tick into one publication for each entity, encodes it once and offers it to every subscriber.
 * An epoch opens with the whole state, and each delta after that names the version that it follows.
 *
 * <p>Unreliable values go as datagrams, and join a delta once they rest, or now and then while they do not. So the last
 * one always arrives. Nothing unreliable overtakes a change of audience, or a gateway would pass it to those shut out.
 */
public final class Publisher {
    private static final long SAMPLE_REST_NANOS = Duration.ofMillis(100).toNanos();
    private static final long SAMPLE_MAX_WAIT_NANOS = Duration.ofSeconds(1).toNanos();

    /** What a publisher passes on. */
    public interface Listener {
        /** Hears that an entity's tick has been sent, and whether its position is new in this epoch. */
        void onPublished(Primary primary, boolean moved);

        /** Hears a call from a subscriber. */
        void onCall(Call call);

        default void onDurableMessage(DurableMessage message) {}
    }

    /** An entity with something to publish. It stays one for as long as it has values that went only as datagrams. */
    private static final class Unpublished {
        // What waits for a change of audience to be published.
        @Nullable
        List<Runnable> heldBack;

        boolean sampled;
        long firstSampleAt;
        long lastSampleAt;
    }

    private record Deferred(Peer to, Message message) {}

    private final NodeLoop loop;
    private final Ticker ticker;
    private final Primaries primaries;
    private final Placement placement;
    private final Catalogue catalogue;
    private final Listener listener;
    private final Map<Primary, Unpublished> changed = new LinkedHashMap<>();
    private final Map<String, Subscriber> byName = new LinkedHashMap<>();
    private final List<Deferred> deferred = new ArrayList<>();
    // Replaced at each change, so a subscriber may close while all are gone through.
    private Subscriber[] subscribers = {};

    public Publisher(
            NodeLoop loop,
            Ticker ticker,
            Primaries primaries,
            Placement placement,
            Catalogue catalogue,
            Listener listener) {
        this.loop = loop;
        this.ticker = ticker;
        this.primaries = primaries;
        this.placement = placement;
        this.catalogue = catalogue;
        this.listener = listener;
        catalogue.onOffer(declaration -> {
            Declared declared = new Declared(List.of(Catalogue.listingOf(declaration, false)));
            for (Subscriber subscriber : subscribers) {
                subscriber.peer.send(declared);
            }
        });
    }

    /** Takes on a node that has proved the cluster's secret. */
    public void accept(Peer peer, ServerHello hello) {
        Subscriber known = byName.get(hello.name());
        if (known != null && !Credentials.replace(known.peer, known.hello, peer, hello)) {
            return;
        }
        Subscriber subscriber = new Subscriber(loop, ticker, primaries, placement, peer, hello);
        peer.useDatagrams(null);
        peer.setListener(new Requests(subscriber));
        byName.put(hello.name(), subscriber);
        subscribers = byName.values().toArray(new Subscriber[0]);
        peer.send(new Welcome(ticker.current() - 1));
        List<Catalogue.Listing> missing = catalogue.missingFrom(hello.schema(), false);
        if (!missing.isEmpty()) {
            peer.send(new Declared(missing));
        }
        subscriber.review(primaries.all());
        ticker.request();
    }

    public void closeAll() {
        for (Subscriber subscriber : subscribers) {
            subscriber.peer.close();
        }
    }

    /** Returns the connection of a subscriber, if it has one. */
    public @Nullable Peer peerOf(String name) {
        Subscriber subscriber = byName.get(name);
        return subscriber == null ? null : subscriber.peer;
    }

    /** Is {@link #peerOf} for a message that must follow the entity's changes. It is null if those cannot go first. */
    public @Nullable Peer peerAfterChanges(String name, EntityId id) {
        Subscriber subscriber = byName.get(name);
        return subscriber != null && subscriber.tryToSendChanges(id) ? subscriber.peer : null;
    }

    /** Works out anew who is to hold what, after the containers have been shared out again. */
    public void reviewAll() {
        if (placement.hasContainers()) {
            List<Primary> all = primaries.all();
            for (Subscriber subscriber : subscribers) {
                subscriber.review(all);
            }
        }
    }

    public void onEntered(Primary primary) {
        changed.put(primary, new Unpublished());
        ticker.request();
    }

    public void onChanged(Primary primary) {
        if (!changed.containsKey(primary)) {
            onEntered(primary);
            loop.probe().moment(Moments.WRITE, primary.replica().name());
        }
    }

    public void onLeft(Primary primary) {
        changed.remove(primary);
    }

    /** Publishes every entity that has changed. */
    public void publishChanged() {
        if (changed.isEmpty()) {
            return;
        }
        for (Primary primary : changed.keySet().toArray(new Primary[0])) {
            publish(primary, false);
        }
        if (!changed.isEmpty()) {
            ticker.request();
        }
    }

    /** Publishes what an entity has so far, in the middle of a tick. */
    public void publishNow(Primary primary) {
        publish(primary, false);
    }

    /** Publishes all that is left of an epoch that is about to freeze or end. */
    public void publishLast(Primary primary) {
        publish(primary, true);
        listener.onPublished(primary, false);
    }

    public void sendUnreliably(EntityId id, Message message, boolean toGhosts) {
        Primary primary = requireNonNull(primaries.get(id));
        Unpublished entry = changed.get(primary);
        if (entry != null && primary.replica().published().mayShutOutNext()) {
            entry.heldBack = entry.heldBack == null ? new ArrayList<>() : entry.heldBack;
            entry.heldBack.add(() -> offerUnreliably(primary, message, toGhosts));
        } else {
            offerUnreliably(primary, message, toGhosts);
        }
    }

    /** Tells the holders at the end of the tick, after the outcome of any call that caused it. */
    public void despawn(EntityId id, EntityVersion floor) {
        for (Peer holder : forget(id)) {
            defer(holder, new Despawn(id, floor));
        }
    }

    /** Tells the holders that an epoch is over, and who has the next. */
    public void release(EntityId id, int epoch, int winner) {
        for (Peer holder : forget(id)) {
            holder.send(new Released(id, epoch, winner));
        }
    }

    /** Stops sending an entity, and returns those who held it. */
    public List<Peer> forget(EntityId id) {
        List<Peer> holders = new ArrayList<>();
        for (Subscriber subscriber : subscribers) {
            if (subscriber.forget(id)) {
                holders.add(subscriber.peer);
            }
        }
        return holders;
    }

    public void sendDespawns() {
        if (!deferred.isEmpty()) {
            for (Deferred next : deferred) {
                next.to().send(next.message());
            }
            deferred.clear();
        }
    }

    /** Sends the snapshots that are owed. No game code may have run since {@link #publishChanged}. */
    public void sendSnapshots() {
        for (Subscriber subscriber : subscribers) {
            if (subscriber.isBehind()) {
                subscriber.catchUp();
            }
        }
    }

    public int subscriberCount() {
        return subscribers.length;
    }

    /** Returns the name of an entity that waits for the next tick, or null. */
    public @Nullable String unpublished() {
        return changed.isEmpty()
                ? null
                : changed.keySet().iterator().next().replica().name();
    }

    public @Nullable String pendingWork() {
        if (!changed.isEmpty()) {
            return "the next tick, to publish '" + unpublished() + "'";
        }
        for (Subscriber subscriber : subscribers) {
            if (subscriber.isBehind()) {
                return subscriber.hello.name() + " to take what it is owed";
            }
        }
        return deferred.isEmpty() ? null : "the next tick, to send a despawn";
    }

    private void publish(Primary primary, boolean last) {
        loop.check(primary.isLive(), "an epoch publishes nothing once it is frozen or over", primary.id());
        PublishedState published = primary.replica().published();
        boolean opening = published.isOpening();
        Vec3 before = opening ? null : published.position();
        Unpublished entry = changed.get(primary);
        long tick = ticker.current();
        if (opening) {
            byte[] frame = Wire.frame(published.open(tick));
            for (Subscriber subscriber : subscribers) {
                subscriber.open(primary, frame);
            }
        }
        boolean settle = (entry != null && published.hasSamples() && sendSamples(primary, entry, tick)) || last;
        Delta delta = published.publish(tick, settle);
        if (delta != null) {
            byte[] frame = Wire.frame(delta);
            for (Subscriber subscriber : subscribers) {
                subscriber.update(primary, delta, frame);
            }
        }
        if (entry != null && entry.heldBack != null) {
            entry.heldBack.forEach(Runnable::run);
            entry.heldBack = null;
        }
        if (entry != null && (settle || !entry.sampled)) {
            changed.remove(primary);
        }
        if (!last && (opening || delta != null)) {
            loop.probe().moment(Moments.PUBLISH, primary.replica().name());
            listener.onPublished(primary, !Objects.equals(before, published.position()));
        }
    }

    /** Sends the unreliable values that have changed, and returns whether it is time to send them reliably too. */
    private boolean sendSamples(Primary primary, Unpublished entry, long tick) {
        long now = loop.eventTime();
        for (Sample sample : primary.replica().published().takeSamples(tick)) {
            sendUnreliably(primary.id(), sample, true);
            entry.firstSampleAt = entry.sampled ? entry.firstSampleAt : now;
            entry.lastSampleAt = now;
            entry.sampled = true;
        }
        return entry.sampled
                && (now - entry.lastSampleAt >= SAMPLE_REST_NANOS
                        || now - entry.firstSampleAt >= SAMPLE_MAX_WAIT_NANOS);
    }

    private void offerUnreliably(Primary primary, Message message, boolean toGhosts) {
        byte[] frame = Wire.frame(message);
        for (Subscriber subscriber : subscribers) {
            if (subscriber.holds(primary.id()) && (toGhosts || !subscriber.hello.worker())) {
                subscriber.sendUnreliably(primary, frame);
            }
        }
    }

    private void defer(Peer to, Message message) {
        deferred.add(new Deferred(to, message));
        ticker.request();
    }

    /** All that a subscriber may say. */
    private final class Requests implements PeerListener {
        private final Subscriber from;

        Requests(Subscriber from) {
            this.from = from;
        }

        @Override
        public void onMessage(Message message) {
            if (message instanceof Call call) {
                listener.onCall(call);
            } else if (message instanceof DurableMessage durable) {
                listener.onDurableMessage(durable);
            } else if (message instanceof Want want && primaries.get(want.id()) != null) {
                from.resync(want);
            } else if (message instanceof Want want) {
                // Behind any despawn that waits for the end of the tick.
                defer(from.peer, new NotMine(want.id()));
            } else if (message instanceof Pin pin) {
                from.pin(pin);
                Primary primary = primaries.get(pin.id());
                if (primary != null) {
                    from.review(List.of(primary));
                }
            } else {
                throw Peer.unexpected(message);
            }
        }

        @Override
        public void onWritable() {
            from.sendChanges();
            if (from.isBehind()) {
                ticker.request();
            }
        }

        @Override
        public void onClosed() {
            byName.remove(from.hello.name(), from);
            subscribers = byName.values().toArray(new Subscriber[0]);
        }
    }
}

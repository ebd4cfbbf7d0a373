package dev.replicheck.runtime.internal.copies;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityContext;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.game.ReplicaFactory;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.Ticker;
import dev.replicheck.runtime.internal.state.ReceivedState;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.wire.CallMessage.Notice;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Sample;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A node's copies of entities, primaries and proxies alike. It makes proxies, and applies to them what arrives. */
public final class Copies {
    private static final int RECENT = 512;

    private final NodeLoop loop;
    private final Ticker ticker;
    private final ReplicaFactory factory;
    private final EntityContext context;
    private final Map<EntityId, Replica> replicas = new HashMap<>();
    // Some of those, by their ids. Every message asks, and the map's node and key are seldom in the processor's cache.
    private final @Nullable Replica[] recent = new Replica[RECENT];
    // Kept until a copy comes or goes.
    private @Nullable List<Replica> inOrder;

    Copies(NodeLoop loop, Ticker ticker, ReplicaFactory factory, EntityContext context) {
        this.loop = loop;
        this.ticker = ticker;
        this.factory = factory;
        this.context = context;
    }

    /** Adds the binding to an entity that is to become a primary, where it is implied, and checks that it can activate. */
    public static void prepareToBind(Entity entity) {
        if (entity.find(NetBindingComponent.class).isEmpty()) {
            if (entity.find(NetworkBehaviour.class).isEmpty()) {
                throw new IllegalStateException(
                        "'" + entity.name() + "' cannot replicate: it has no NetBindingComponent. "
                                + "Add one; only an entity with a NetworkBehaviour gets one for free");
            }
            entity.add(new NetBindingComponent());
        }
        entity.checkServices();
    }

    public ReplicaFactory factory() {
        return factory;
    }

    public @Nullable Replica get(EntityId id) {
        int place = placeOf(id);
        Replica found = recent[place];
        if (found == null || !found.hasId(id)) {
            found = replicas.get(id);
            recent[place] = found;
        }
        return found;
    }

    /** Returns the copies of this instant, in the order of their ids. */
    public List<Replica> all() {
        if (inOrder == null) {
            Replica[] all = replicas.values().toArray(new Replica[0]);
            Arrays.sort(all, (one, other) -> one.id().compareTo(other.id()));
            inOrder = List.of(all);
        }
        return inOrder;
    }

    public @Nullable EntityVersion versionOf(EntityId id) {
        Replica replica = get(id);
        return replica == null ? null : replica.version();
    }

    public void add(Replica replica) {
        replicas.put(replica.id(), replica);
        forget(replica);
    }

    public void activate(Entity entity) {
        entity.activate(context);
    }

    /** Destroys the copy, if there is one. */
    public void destroy(EntityId id) {
        Replica replica = get(id);
        if (replica != null) {
            replica.destroy();
        }
    }

    /** Brings a proxy up to a newer state, and makes it first if there is none or it has been built anew. */
    public void apply(Snapshot snapshot) {
        Envelope envelope = snapshot.envelope();
        ticker.observe(envelope.tick());
        Replica held = get(envelope.id());
        loop.check(
                held == null || !held.version().isAfter(envelope.version()), "a copy never goes back", envelope.id());
        if (held != null && snapshot.continues(held.blueprint(), held.version())) {
            ReceivedState.apply(held, snapshot);
            return;
        }
        destroy(envelope.id());
        Replica proxy = factory.proxy(snapshot);
        add(proxy);
        loop.guard("the activation of '" + proxy.name() + "'", () -> activate(proxy.entity()));
    }

    public void apply(Delta delta) {
        Envelope envelope = delta.envelope();
        EntityId id = envelope.id();
        ticker.observe(envelope.tick());
        Replica held = requireNonNull(get(id));
        loop.check(delta.base().equals(held.version()), "a delta applies to its predecessor", id);
        ReceivedState.apply(held, delta);
    }

    /** Applies a sample or a notice to a copy that {@code isProxy}, and returns false for any other message. */
    public boolean applyUnreliable(Message message, Predicate<EntityId> isProxy) {
        if (message instanceof Sample sample) {
            Replica copy = get(sample.id());
            if (copy != null && isProxy.test(sample.id())) {
                ReceivedState.apply(copy, sample);
            }
        } else if (message instanceof Notice notice) {
            Replica copy = get(notice.id());
            if (copy != null && isProxy.test(notice.id())) {
                ReceivedState.apply(copy, notice);
            }
        }
        return message instanceof Sample || message instanceof Notice;
    }

    void remove(Replica replica) {
        replicas.remove(replica.id(), replica);
        forget(replica);
    }

    private void forget(Replica replica) {
        recent[placeOf(replica.id())] = null;
        inOrder = null;
    }

    /** Keeps apart the first 128 spawns of each of four workers. */
    private static int placeOf(EntityId id) {
        long value = id.value();
        return (int) (value + (value >>> 33)) & (RECENT - 1);
    }
}

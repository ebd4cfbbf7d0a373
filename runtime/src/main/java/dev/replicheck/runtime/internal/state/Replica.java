package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.PersistentEntity;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.math.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One copy of a networked entity: its identity, its role and its life from loading to removal. {@link Outflow} publishes
 * it while it is the primary, and {@link Inflow} updates it while it is a proxy.
 */
public final class Replica {
    private static final Logger LOG = LoggerFactory.getLogger(Replica.class);

    private enum Phase {
        /** Its first state is being put in. */
        LOADING,
        /** The probe knows it, and its components are activating. */
        ACTIVATING,
        SPAWNING,
        LIVE,
        GONE
    }

    private final ReplicaHost host;
    private final Entity entity;
    private final byte[] blueprint;
    private final List<Chunk> chunks;
    private final Fields fields;
    private final boolean persistent;
    private final @Nullable TransformComponent transform;
    private final EventLog events = new EventLog();
    private final Outflow outflow = new Outflow(this);
    private final List<Runnable> eventsOfLoading = new ArrayList<>(0);
    private Phase phase = Phase.LOADING;
    private CopyProbe probe = CopyProbe.NONE;
    // The version, unpacked: it is the first thing read of a copy, and an object of its own would be one more cache
    // miss.
    private int line;
    private int epoch;
    private long sequence;
    private @Nullable String owner;
    private @Nullable Authority authority;
    private int probeListeners;
    private boolean view;
    private @Nullable Replica cachedView;

    Replica(ReplicaHost host, Entity entity, byte[] blueprint, List<Chunk> chunks) {
        this.host = host;
        this.entity = entity;
        this.blueprint = blueprint;
        this.chunks = chunks;
        fields = new Fields(chunks);
        persistent = entity.find(PersistentEntity.class).isPresent();
        transform = entity.find(TransformComponent.class).orElse(null);
    }

    public EntityId id() {
        return entity.id();
    }

    public String name() {
        return entity.name();
    }

    public Entity entity() {
        return entity;
    }

    public byte[] blueprint() {
        return blueprint;
    }

    public EntityVersion version() {
        return new EntityVersion(line, epoch, sequence);
    }

    public @Nullable String owner() {
        return owner;
    }

    public @Nullable Vec3 position() {
        return transform == null ? null : transform.position();
    }

    public boolean isPersistent() {
        return persistent;
    }

    public boolean isGone() {
        return phase == Phase.GONE;
    }

    public boolean canWrite() {
        return authority != null && authority.canWrite();
    }

    public CopyProbe probe() {
        return probe;
    }

    public Outflow outflow() {
        return outflow;
    }

    public Inflow inflow() {
        // It has no state. Made anew it costs nothing, where a kept one would be a cache miss for every change.
        return new Inflow(this);
    }

    public Hooks hooks() {
        return new Hooks(this);
    }

    public List<Slot> slots() {
        return fields.all();
    }

    /** Returns an RPC, or throws {@link MalformedDataException} if the entity has none with that id. */
    public RpcSlot rpc(int id) {
        return fields.rpc(id);
    }

    public CopyView view() {
        return new ReplicaView(this);
    }

    /** Ends the loading, and tells the probe about this copy. */
    public void open() {
        phase = Phase.ACTIVATING;
        int before = listenerCount();
        probe = host.probe().copyCreated(view());
        probeListeners = listenerCount() - before;
    }

    /** Makes this copy the primary of an epoch. */
    public void gainAuthority(Authority granted, int line, int epoch) {
        setVersion(new EntityVersion(line, epoch, 0));
        if (phase == Phase.LOADING) {
            open();
        }
        authority = granted;
        long tick = host.node().tick();
        fields.variables().forEach(variable -> variable.recordHistory(tick));
        probe.reached(CopyProbe.Stage.GAINED);
    }

    public void loseAuthority() {
        authority = null;
        probe.reached(CopyProbe.Stage.LOST);
    }

    /** Returns whether a write is accepted now, and warns if it is not. */
    public boolean mayWrite(String what) {
        if (canWrite()) {
            return true;
        }
        requireNotView(what);
        LOG.warn(
                "Ignored a write to {} of '{}' on {}, which has no authority over it",
                what,
                name(),
                host.node().name());
        probe.ignoredWrite(what);
        return false;
    }

    /** Removes the copy from this node and deactivates its entity, whatever its role. */
    public void destroy() {
        end();
        host.guard("the deactivation of '" + name() + "'", entity::deactivate);
    }

    ReplicaHost host() {
        return host;
    }

    List<Chunk> chunks() {
        return chunks;
    }

    Fields fields() {
        return fields;
    }

    EventLog events() {
        return events;
    }

    @Nullable
    Authority authority() {
        return authority;
    }

    int listenerCount() {
        int count = -probeListeners;
        for (Slot slot : slots()) {
            count += slot.listeners().current().size();
        }
        return count;
    }

    boolean isOpen() {
        return phase != Phase.LOADING;
    }

    boolean isSpawning() {
        return phase == Phase.SPAWNING;
    }

    void setVersion(EntityVersion reached) {
        line = reached.line();
        epoch = reached.epoch();
        sequence = reached.sequence();
        cachedView = null;
    }

    void setOwner(@Nullable String player) {
        owner = player;
    }

    /** Makes this a copy that no node holds: it only shows a state, and refuses writes. */
    void makeView() {
        view = true;
    }

    /** Returns the view of this state, making one if the state has changed since the last. */
    Replica cachedView(Supplier<Replica> maker) {
        if (cachedView == null) {
            cachedView = maker.get();
        }
        return cachedView;
    }

    void requireNotView(String what) {
        if (view) {
            throw new UnsupportedOperationException(
                    "This is a read-only view of '" + name() + "', so " + what + " cannot be written or called here");
        }
    }

    void changed(boolean persisted) {
        cachedView = null;
        if (authority != null) {
            authority.changed(persisted && persistent);
        }
    }

    void post(Runnable delivery) {
        Runnable whileAlive = () -> {
            if (!isGone()) {
                delivery.run();
            }
        };
        if (phase != Phase.LOADING) {
            host.events().post(whileAlive);
        } else if (!view) {
            eventsOfLoading.add(whileAlive);
        }
    }

    /** Runs the spawn hooks, once every component is active. */
    void spawn() {
        if (phase != Phase.ACTIVATING) {
            return;
        }
        phase = Phase.SPAWNING;
        host.events().holding(() -> {
            eventsOfLoading.forEach(host.events()::post);
            eventsOfLoading.clear();
            hooks().run("onNetworkSpawn", ChunkHooks::spawned);
            phase = isGone() ? Phase.GONE : Phase.LIVE;
        });
        if (authority != null) {
            hooks().run("onGainedAuthority", ChunkHooks::gainedAuthority);
        }
        if (!isGone()) {
            host.spawned(this);
        }
    }

    /** Takes the copy off the network and runs its last hooks. The entity is still active. */
    void end() {
        if (isGone()) {
            return;
        }
        boolean spawned = phase == Phase.SPAWNING || phase == Phase.LIVE;
        host.removing(this);
        phase = Phase.GONE;
        probe.reached(CopyProbe.Stage.REMOVED);
        if (spawned) {
            hooks().despawned();
        }
        fields.all().forEach(slot -> slot.listeners().replicaEnded());
    }
}

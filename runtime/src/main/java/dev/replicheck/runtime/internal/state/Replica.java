package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.AudienceComponent;
import dev.replicheck.runtime.Node;
import dev.replicheck.runtime.PersistentEntity;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.internal.codec.UntranslatableException;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.runtime.internal.probe.DeclaredField;
import dev.replicheck.runtime.internal.state.EventQueue.Delivery;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Reach;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.runtime.math.Vec3;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One copy of a networked entity: its identity, its role and its life from loading to removal. While it is the primary,
 * {@link PublishedState} turns its writes into versions, and while it is a proxy, {@link ReceivedState} applies those.
 */
public final class Replica implements CopyView {
    private static final Logger LOG = LoggerFactory.getLogger(Replica.class);

    private static final int MAX_CHUNKS = 128;
    private static final int MAX_STATE_BYTES = 16 << 20;
    private static final int MAX_PERSISTED_MAP_BYTES = 65_535;

    private enum Phase {
        /** Its first state is being put in. */
        LOADING,
        /** The probe knows it, and its components are activating. */
        ACTIVATING,
        SPAWNING,
        LIVE,
        GONE
    }

    final ReplicaHost host;
    final EventQueue events;
    final ReplicatedField[] fields;
    CopyProbe probe = CopyProbe.NONE;
    // The number of the last reliable RPC from the authority that was published or received.
    long lastEvent;

    private final Entity entity;
    private final long id;
    private final Dialect dialect;
    private final Chunk[] chunks;
    private final ReplicaHooks hooks;
    private final boolean persistent;
    private final @Nullable TransformComponent transform;
    private final @Nullable AudienceComponent audience;
    private @Nullable RpcSignatures rpcs;
    private @Nullable List<Delivery> eventsOfLoading;
    private Phase phase = Phase.LOADING;
    private EntityVersion version = EntityVersion.NONE;
    private @Nullable String owner;
    private @Nullable Authority authority;
    private @Nullable PublishedState published;
    private int probeListeners;
    private boolean view;
    private boolean despawning;
    private @Nullable Replica cachedView;

    /** Attaches prepared chunks and the entity's binding, or throws {@link IllegalStateException}. */
    public Replica(ReplicaHost host, Entity entity, Dialect dialect, List<Chunk> chunks, boolean primary) {
        this.host = host;
        this.entity = entity;
        id = entity.id().value();
        this.dialect = dialect;
        dialect.attach(this);
        events = host.events();
        this.chunks = chunks.toArray(new Chunk[0]);
        hooks = new ReplicaHooks(this, this.chunks);
        persistent = entity.find(PersistentEntity.class).isPresent();
        transform = entity.find(TransformComponent.class).orElse(null);
        audience = entity.find(AudienceComponent.class).orElse(null);
        List<ReplicatedField> all = new ArrayList<>();
        for (Chunk chunk : this.chunks) {
            chunk.requireFree(chunks, name());
            Collections.addAll(all, chunk.fields());
        }
        fields = all.toArray(new ReplicatedField[0]);
        requireValidFields(primary);
        Binding.of(entity.get(NetBindingComponent.class)).attach(this);
        for (int i = 0; i < this.chunks.length; i++) {
            this.chunks[i].attach(this, chunks, i);
        }
    }

    public EntityId id() {
        return entity.id();
    }

    public boolean hasId(EntityId asked) {
        return id == asked.value();
    }

    public String name() {
        return entity.name();
    }

    @Override
    public Entity entity() {
        return entity;
    }

    public byte[] blueprint() {
        return dialect.blueprint();
    }

    public Dialect dialect() {
        return dialect;
    }

    @Override
    public EntityVersion version() {
        return version;
    }

    public @Nullable String owner() {
        return owner;
    }

    public @Nullable Vec3 position() {
        return transform == null ? null : transform.position();
    }

    Reach reach() {
        return audience == null
                ? Reach.OPEN
                : new Reach(
                        Viewers.of(audience.audience(), audience.players()),
                        audience.scope().map(EntityRef::id).orElse(null),
                        audience.isAtAnyDistance());
    }

    boolean isPartOfReach(ReplicatedField field) {
        return chunks[field.id / ChunkLayout.MAX_MEMBERS].holder() == audience;
    }

    @Override
    public boolean isPersistent() {
        return persistent;
    }

    public boolean isGone() {
        return phase == Phase.GONE;
    }

    @Override
    public boolean canWrite() {
        return authority != null && authority.canWrite();
    }

    /** Returns whether this is a primary whose despawn waits for its durable calls. It begins nothing new. */
    public boolean isDespawning() {
        return despawning;
    }

    public void setDespawning(boolean waits) {
        despawning = waits;
    }

    /** Notes a change to what a primary saves beside its fields. Each save needs a version, so this makes one. */
    public void changedUnseen() {
        published().forceVersion();
        changed(true);
    }

    /** Runs {@code action} once a primary's changes so far are saved; or now, if it is never saved. */
    public void onceSaved(Runnable action) {
        if (persistent) {
            probe.reached(CopyProbe.Stage.SAVING_FOR_CALLS);
            requireNonNull(authority).whenSaved().then(action);
        } else {
            action.run();
        }
    }

    /** Returns the durable RPC that has, or has had, one of these names; or null. Current names come first. */
    public @Nullable DurableField durableField(List<String> names) {
        return Arrays.stream(chunks)
                .flatMap(chunk -> chunk.durables().stream())
                .filter(field -> !Collections.disjoint(field.names(), names))
                .min(Comparator.comparing(field -> !field.name().equals(names.get(0))))
                .orElse(null);
    }

    public CopyProbe probe() {
        return probe;
    }

    public PublishedState published() {
        // Most copies are never the primary.
        if (published == null) {
            published = new PublishedState(this);
        }
        return published;
    }

    public ReplicaHooks hooks() {
        return hooks;
    }

    /** Is {@link RpcSignatures#find}. */
    public RpcField rpc(int id) {
        return rpcs().find(id);
    }

    RpcSignatures rpcs() {
        if (rpcs == null) {
            rpcs = new RpcSignatures(List.of(chunks), dialect, dialect.catalogue());
        }
        return rpcs;
    }

    @Override
    public List<Object> chunks() {
        Object[] holders = new Object[chunks.length];
        for (int i = 0; i < holders.length; i++) {
            holders[i] = chunks[i].holder();
        }
        return Arrays.asList(holders);
    }

    @Override
    public List<DeclaredField> fields() {
        List<DeclaredField> declared = new ArrayList<>(fields.length);
        for (Chunk chunk : chunks) {
            for (ReplicatedField field : chunk.fields()) {
                declared.add(field.describe(
                        requireNonNull(chunk.valueOf(field.layout().field()))));
            }
        }
        return declared;
    }

    @Override
    public Node node() {
        return host.node();
    }

    @Override
    public Caller caller() {
        return host.caller();
    }

    @Override
    public boolean canMigrate() {
        return hooks().unmigratableChunk() == null;
    }

    @Override
    public List<String> chosen(int field) {
        return field(field).viewers.players();
    }

    @Override
    public String rpcName(int rpc) {
        try {
            return rpc(rpc).name();
        } catch (UntranslatableException e) {
            return "an RPC of another build";
        }
    }

    @Override
    public int listenerCount() {
        int count = -probeListeners;
        for (ReplicatedField field : fields) {
            count += field.listeners.length;
        }
        return count;
    }

    /** Ends the loading, and tells the probe about this copy. */
    public void open() {
        phase = Phase.ACTIVATING;
        int before = listenerCount();
        probe = host.probe().copyCreated(this);
        probeListeners = listenerCount() - before;
    }

    /** Makes this copy the primary of an epoch. */
    public void gainAuthority(Authority granted, int line, int epoch) {
        dialect.takeOver();
        setVersion(new EntityVersion(line, epoch, 0));
        if (phase == Phase.LOADING) {
            open();
        }
        authority = granted;
        for (ReplicatedField field : fields) {
            if (field instanceof VariableField<?> variable && field.layout().historyTicks() > 0) {
                variable.recordHistory(host.node().tick());
            }
        }
        probe.reached(CopyProbe.Stage.GAINED);
    }

    public void loseAuthority() {
        authority = null;
        despawning = false;
        hooks.cancelTimers();
        probe.reached(CopyProbe.Stage.LOST);
    }

    /** Returns whether a write is accepted now, and warns if it is not. */
    public boolean mayWrite(String what) {
        host.requireOwnThread();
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

    /** Makes this a copy that no node holds: it only shows a state, and refuses writes. */
    public void makeView() {
        view = true;
    }

    /** Returns the view of this state, making one if the state has changed since the last. */
    public Replica cachedView(Supplier<Replica> maker) {
        if (cachedView == null) {
            cachedView = maker.get();
        }
        return cachedView;
    }

    @Nullable
    Authority authority() {
        return authority;
    }

    boolean isOpen() {
        return phase != Phase.LOADING;
    }

    boolean isSpawning() {
        return phase == Phase.SPAWNING;
    }

    void setVersion(EntityVersion reached) {
        version = reached;
        cachedView = null;
    }

    void setOwner(@Nullable String player) {
        owner = player;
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
            authority.changed((persisted || dialect.savesMore()) && persistent);
        }
    }

    void post(Delivery delivery) {
        if (phase != Phase.LOADING) {
            events.post(delivery);
        } else if (!view) {
            eventsOfLoading = eventsOfLoading == null ? new ArrayList<>() : eventsOfLoading;
            eventsOfLoading.add(delivery);
        }
    }

    /** Makes the fields work locally again. */
    void detach(boolean staysActive) {
        for (Chunk chunk : chunks) {
            chunk.detach(staysActive);
        }
    }

    /** Runs the spawn hooks, once every component is active. */
    void spawn() {
        if (phase != Phase.ACTIVATING) {
            return;
        }
        phase = Phase.SPAWNING;
        events.hold();
        try {
            if (eventsOfLoading != null) {
                eventsOfLoading.forEach(events::post);
                eventsOfLoading = null;
            }
            hooks.spawned();
            phase = isGone() ? Phase.GONE : Phase.LIVE;
        } finally {
            events.release();
        }
        if (authority != null) {
            hooks.gainedAuthority();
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
            hooks.despawned();
        }
        for (ReplicatedField field : fields) {
            field.replicaEnded();
        }
    }

    ReplicatedField field(int id) {
        // The first chunk's ids are places among all fields, too.
        if (id >= 0 && id < fields.length && fields[id].id == id) {
            return fields[id];
        }
        int place = id / ChunkLayout.MAX_MEMBERS;
        int index = id % ChunkLayout.MAX_MEMBERS;
        if (id < 0 || place >= chunks.length || index >= chunks[place].fields().length) {
            throw new MalformedDataException("The entity has no field with the id " + id);
        }
        return chunks[place].fields()[index];
    }

    /** Throws unless every state that the fields can reach can be sent, and saved if it is to be. */
    private void requireValidFields(boolean primary) {
        long maxBytes = 0;
        for (ReplicatedField field : fields) {
            maxBytes += field.maxBytes;
        }
        if (chunks.length > MAX_CHUNKS || maxBytes > MAX_STATE_BYTES) {
            throw new IllegalStateException("'" + name() + "' has " + chunks.length + " chunks whose fields could take "
                    + maxBytes + " bytes. The limits are " + MAX_CHUNKS + " and " + MAX_STATE_BYTES);
        }
        Set<String> saved = new HashSet<>();
        for (ReplicatedField field : fields) {
            if (!field.layout().persisted()) {
                continue;
            }
            // A build that did not save the field may have spawned a proxy's entity.
            if (primary && field.layout().needsPersistentEntity() && !persistent) {
                throw new IllegalStateException(field.name() + " is marked @Persist, but '" + name()
                        + "' has no PersistentEntity component. Add one, for example with Spawn.persistent()");
            }
            if (field.maxBytes > MAX_PERSISTED_MAP_BYTES) {
                throw new IllegalStateException(field.name() + " is marked @Persist with a limit of " + field.maxBytes
                        + " bytes, but a persisted map must stay under 64 KB (65,536 bytes)");
            }
            if (persistent && !saved.add(field.name())) {
                throw new IllegalStateException("'" + name() + "' would save two fields as " + field.name());
            }
        }
    }
}

package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.Node;
import dev.replicheck.runtime.Timers;
import dev.replicheck.runtime.internal.Accessor;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The replicated fields of one behaviour or explicit chunk. */
public final class Chunk {
    public static final Accessor<Chunk> ACCESS = new Accessor<>();

    private static final ReplicatedField[] NO_FIELDS = {};

    /** The game code of a behaviour or an explicit chunk. */
    public interface Hooks extends CopyProbe.HookCode {
        boolean isMigratable();
    }

    private final Object holder;
    private final Hooks hooks;
    private final List<RpcField> rpcs = new ArrayList<>(0);
    private final List<DurableField> durables = new ArrayList<>(0);
    private ReplicatedField[] fields = NO_FIELDS;
    private @Nullable ChunkLayout layout;
    private @Nullable Replica replica;
    private @Nullable Node node;
    private int place;
    private boolean despawned;

    public Chunk(Object holder, Hooks hooks) {
        this.holder = holder;
        this.hooks = hooks;
    }

    /** Returns the core of a behaviour or an explicit chunk. */
    public static Chunk of(Object holder) {
        return ACCESS.get(holder);
    }

    /** Finds the fields and gives them their codecs, once. */
    public void prepare(ChunkLayout declared) {
        if (layout != null) {
            return;
        }
        ReplicatedField[] found = new ReplicatedField[declared.fields().size()];
        for (int i = 0; i < found.length; i++) {
            FieldLayout field = declared.fields().get(i);
            found[i] = ReplicatedField.of(read(field.field(), field.name()));
        }
        for (Field field : declared.possibleMaps()) {
            if (valueOf(field) instanceof NetworkMap<?, ?> map
                    && !List.of(found).contains(ReplicatedField.of(map))) {
                throw new IllegalStateException(declared.name() + "." + field.getName()
                        + " cannot be replicated: declare it as a NetworkMap, not as a "
                        + field.getType().getSimpleName());
            }
        }
        for (int i = 0; i < found.length; i++) {
            found[i].prepare(declared.fields().get(i));
        }
        for (ChunkLayout.RpcLayout rpc : declared.rpcs()) {
            RpcField core = RpcField.ACCESS.get(read(rpc.field(), rpc.name()));
            core.prepare(rpc);
            rpcs.add(core);
        }
        for (DurableField.Declared durable : declared.durables()) {
            DurableField core =
                    DurableField.ACCESS.get(read(durable.field(), durable.rpc().name()));
            core.prepare(durable);
            durables.add(core);
        }
        fields = found;
        layout = declared;
    }

    /** Returns what the instance, rather than the class, says of each field and then of each RPC. */
    public List<List<String>> traits() {
        List<List<String>> traits = new ArrayList<>();
        for (ReplicatedField field : fields) {
            traits.add(
                    field instanceof VariableField<?> variable
                            ? variable.traits().words()
                            : List.of());
        }
        for (RpcField rpc : rpcs) {
            traits.add(rpc.route().words());
        }
        return traits;
    }

    public boolean hasAuthority() {
        return replica != null ? replica.canWrite() : !despawned;
    }

    public boolean isAttached() {
        return replica != null && !replica.isGone();
    }

    public @Nullable Replica replica() {
        return replica;
    }

    public Node node() {
        if (node == null) {
            throw new IllegalStateException(holder.getClass().getSimpleName() + " has no node until it is spawned");
        }
        return node;
    }

    public Timers timers() {
        if (replica == null) {
            throw new IllegalStateException(
                    holder.getClass().getSimpleName() + " has no timers while it is not spawned");
        }
        return replica.hooks().timers();
    }

    /** Runs a hook of the game's by way of the probe, so that it cannot be told of one that does not run. */
    void runHook(CopyProbe.Hook hook, @Nullable Object argument) {
        (replica == null ? CopyProbe.NONE : replica.probe).run(place, hook, argument, hooks);
    }

    Object holder() {
        return holder;
    }

    boolean isMigratable() {
        return hooks.isMigratable();
    }

    ChunkLayout layout() {
        return requireNonNull(layout);
    }

    ReplicatedField[] fields() {
        return fields;
    }

    List<RpcField> rpcs() {
        return rpcs;
    }

    List<DurableField> durables() {
        return durables;
    }

    /** Throws if this is attached, or twice among the chunks of the entity that it is to join. */
    void requireFree(List<Chunk> joining, String entity) {
        if (replica != null || joining.indexOf(this) != joining.lastIndexOf(this)) {
            throw new IllegalStateException("The chunk " + layout().name() + " is already attached to '"
                    + (replica == null ? entity : replica.name()) + "'");
        }
    }

    void attach(Replica owner, List<Chunk> all, int index) {
        replica = owner;
        place = index;
        node = owner.host.node();
        for (int i = 0; i < durables.size(); i++) {
            durables.get(i).attach(owner);
        }
        for (int i = 0; i < fields.length; i++) {
            fields[i].attach(owner, index * ChunkLayout.MAX_MEMBERS + i);
        }
        for (int i = 0; i < rpcs.size(); i++) {
            rpcs.get(i).attach(owner, RpcSignatures.idOf(layout().rpcs().get(i).id(), all, index));
        }
    }

    /** Makes the fields work locally again. */
    void detach(boolean staysActive) {
        replica = null;
        despawned = !staysActive;
        for (ReplicatedField field : fields) {
            field.replica = null;
        }
        for (RpcField rpc : rpcs) {
            rpc.detach(staysActive);
        }
        for (DurableField durable : durables) {
            durable.attach(null);
        }
    }

    private Object read(Field field, String name) {
        Object value = valueOf(field);
        if (value == null) {
            throw new IllegalStateException(name + " cannot be replicated: it is null");
        }
        return value;
    }

    @Nullable
    Object valueOf(Field field) {
        try {
            return field.get(holder);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(field + " cannot be read", e);
        }
    }
}

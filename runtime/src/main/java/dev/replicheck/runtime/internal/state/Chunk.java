package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.Node;
import dev.replicheck.runtime.internal.Cores;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The replicated fields of one behaviour or explicit chunk. */
public final class Chunk {
    private final Object holder;
    private final ChunkHooks hooks;
    private final List<Slot> slots = new ArrayList<>();
    private final List<RpcSlot> rpcs = new ArrayList<>();
    private @Nullable ChunkLayout layout;
    private @Nullable Replica replica;
    private @Nullable Node node;
    private int place;
    private boolean despawned;

    public Chunk(Object holder, ChunkHooks hooks) {
        this.holder = holder;
        this.hooks = hooks;
    }

    /** Finds the fields and gives them their codecs, once. */
    public void prepare(ChunkLayout declared) {
        if (layout != null) {
            return;
        }
        List<Slot> found = new ArrayList<>();
        declared.fields().forEach(field -> found.add(Cores.slot(read(field.field(), field.name()))));
        for (Field field : declared.possibleMaps()) {
            if (valueOf(field) instanceof NetworkMap<?, ?> map && !found.contains(Cores.slot(map))) {
                throw new IllegalStateException(declared.name() + "." + field.getName()
                        + " cannot be replicated: declare it as a NetworkMap, not as a "
                        + field.getType().getSimpleName());
            }
        }
        for (int i = 0; i < found.size(); i++) {
            found.get(i).prepare(declared.fields().get(i));
        }
        for (RpcLayout rpc : declared.rpcs()) {
            RpcSlot slot = Cores.rpc(read(rpc.field(), rpc.name()));
            slot.prepare(rpc);
            rpcs.add(slot);
        }
        slots.addAll(found);
        layout = declared;
    }

    /** Describes what the instance, rather than the class, says about encoding and routing. */
    public String traits() {
        return Stream.concat(
                        slots.stream().map(Slot::describeTraits),
                        rpcs.stream().map(rpc -> rpc.route().toString()))
                .collect(Collectors.joining());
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

    /** Tells the probe that this hook of the game's is the very next thing to run. */
    public void running(CopyProbe.Hook hook) {
        if (replica != null) {
            replica.probe().running(place, hook);
        }
    }

    Object holder() {
        return holder;
    }

    ChunkHooks hooks() {
        return hooks;
    }

    ChunkLayout layout() {
        return requireNonNull(layout);
    }

    List<Slot> slots() {
        return slots;
    }

    List<RpcSlot> rpcs() {
        return rpcs;
    }

    void attach(Replica owner, int index) {
        replica = owner;
        place = index;
        node = owner.host().node();
        for (int i = 0; i < slots.size(); i++) {
            slots.get(i).attach(owner, index * ChunkLayout.MAX_MEMBERS + i);
        }
        for (int i = 0; i < rpcs.size(); i++) {
            rpcs.get(i).attach(owner, index * ChunkLayout.MAX_MEMBERS + i);
        }
    }

    /** Makes the fields work locally again. */
    void detach(boolean staysActive) {
        replica = null;
        despawned = !staysActive;
        slots.forEach(Slot::detach);
        rpcs.forEach(rpc -> rpc.detach(staysActive));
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

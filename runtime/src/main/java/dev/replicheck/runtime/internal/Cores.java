package dev.replicheck.runtime.internal;

import dev.replicheck.runtime.Containers;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.entity.EntityLifecycle;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.game.Grid;
import dev.replicheck.runtime.internal.game.SpawnRecipe;
import dev.replicheck.runtime.internal.state.Binding;
import dev.replicheck.runtime.internal.state.Chunk;
import dev.replicheck.runtime.internal.state.MapSlot;
import dev.replicheck.runtime.internal.state.RpcSlot;
import dev.replicheck.runtime.internal.state.Slot;
import dev.replicheck.runtime.internal.state.VariableSlot;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.runtime.rpc.Rpc2;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** Reaches the private {@code core} of the public types, so that none of them needs a public method for internals. */
public final class Cores {
    private static final VarHandle GAME = core(Game.class, GameDefinition.class);
    private static final VarHandle SPAWN = core(Spawn.class, SpawnRecipe.class);
    private static final VarHandle CONTAINERS = core(Containers.class, Grid.class);
    private static final VarHandle BEHAVIOUR = core(NetworkBehaviour.class, Chunk.class);
    private static final VarHandle CHUNK = core(ReplicaChunk.class, Chunk.class);
    private static final VarHandle BINDING = core(NetBindingComponent.class, Binding.class);
    private static final VarHandle MAP = core(NetworkMap.class, MapSlot.class);
    private static final VarHandle VARIABLE = core(NetworkVariable.class, VariableSlot.class);
    private static final VarHandle DATA_SET = core(DataSet.class, VariableSlot.class);
    private static final VarHandle RPC0 = core(Rpc0.class, RpcSlot.class);
    private static final VarHandle RPC1 = core(Rpc.class, RpcSlot.class);
    private static final VarHandle RPC2 = core(Rpc2.class, RpcSlot.class);

    private Cores() {}

    public static GameDefinition of(Game game) {
        return (GameDefinition) GAME.get(game);
    }

    @SuppressWarnings("unchecked") // A spawn's recipe has the spawn's own type argument.
    public static <T extends Component> SpawnRecipe<T> of(Spawn<T> spawn) {
        return (SpawnRecipe<T>) SPAWN.get(spawn);
    }

    public static Grid of(Containers containers) {
        return (Grid) CONTAINERS.get(containers);
    }

    public static Chunk of(NetworkBehaviour behaviour) {
        return (Chunk) BEHAVIOUR.get(behaviour);
    }

    public static Chunk of(ReplicaChunk chunk) {
        return (Chunk) CHUNK.get(chunk);
    }

    public static Binding of(NetBindingComponent binding) {
        return (Binding) BINDING.get(binding);
    }

    /** Returns what must hear of the start and end of the component's entity, if anything. */
    public static @Nullable EntityLifecycle lifecycleOf(Component component) {
        return component instanceof NetBindingComponent binding ? of(binding) : null;
    }

    /** Returns the core of a map, a variable or a data set. */
    public static Slot slot(Object field) {
        if (field instanceof NetworkMap<?, ?> map) {
            return (Slot) MAP.get(map);
        }
        return field instanceof DataSet<?> dataSet
                ? (Slot) DATA_SET.get(dataSet)
                : (Slot) VARIABLE.get((NetworkVariable<?>) field);
    }

    /** Returns the core of an RPC with any number of arguments. */
    public static RpcSlot rpc(Object field) {
        if (field instanceof Rpc0 rpc) {
            return (RpcSlot) RPC0.get(rpc);
        }
        return field instanceof Rpc<?> rpc ? (RpcSlot) RPC1.get(rpc) : (RpcSlot) RPC2.get((Rpc2<?, ?>) field);
    }

    private static VarHandle core(Class<?> owner, Class<?> type) {
        try {
            return MethodHandles.privateLookupIn(owner, MethodHandles.lookup()).findVarHandle(owner, "core", type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(owner.getName() + " has no core", e);
        }
    }
}

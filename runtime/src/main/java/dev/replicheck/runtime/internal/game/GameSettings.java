package dev.replicheck.runtime.internal.game;

import dev.replicheck.runtime.AudienceComponent;
import dev.replicheck.runtime.ClientNode;
import dev.replicheck.runtime.Limits;
import dev.replicheck.runtime.LoginCheck;
import dev.replicheck.runtime.Node;
import dev.replicheck.runtime.PersistentEntity;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.WorkerNode;
import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.codec.ValueTypes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a game's builder has been told. */
public final class GameSettings {
    public final Map<Class<? extends Component>, Function<Node, ? extends Component>> components =
            new LinkedHashMap<>();
    public final Map<Class<? extends ReplicaChunk>, Supplier<? extends ReplicaChunk>> chunks = new LinkedHashMap<>();
    public final List<Consumer<ValueTypes>> codecs = new ArrayList<>();
    public final List<Consumer<WorkerNode>> workerStart = new ArrayList<>();
    public final List<Consumer<ClientNode>> clientStart = new ArrayList<>();
    public final List<Function<String, Spawn<?>>> avatars = new ArrayList<>();
    public final List<Level> levels = new ArrayList<>();
    public @Nullable LoginCheck login;
    public Limits limits = Limits.defaults();
    /** The components that need no node to be made. */
    public final Set<Class<?>> constructed = new HashSet<>();

    public final List<Addition> additions = new ArrayList<>();
    public int tickRate = 60;
    public int sendRate = Integer.MAX_VALUE;
    public @Nullable Grid grid;
    public @Nullable InterestRange interest;

    /** A component that every entity with another one is to have. */
    public record Addition(Class<? extends Component> existing, Class<? extends Component> added) {}

    public GameSettings() {
        components.put(NetBindingComponent.class, node -> new NetBindingComponent());
        components.put(PersistentEntity.class, node -> new PersistentEntity());
        components.put(TransformComponent.class, node -> new TransformComponent());
        components.put(AudienceComponent.class, node -> new AudienceComponent());
    }

    public GameSettings copy() {
        GameSettings copy = new GameSettings();
        copy.components.putAll(components);
        copy.chunks.putAll(chunks);
        copy.codecs.addAll(codecs);
        copy.workerStart.addAll(workerStart);
        copy.clientStart.addAll(clientStart);
        copy.avatars.addAll(avatars);
        copy.levels.addAll(levels);
        copy.login = login;
        copy.limits = limits;
        copy.tickRate = tickRate;
        copy.sendRate = sendRate;
        copy.constructed.addAll(constructed);
        copy.additions.addAll(additions);

        copy.grid = grid;
        copy.interest = interest;
        return copy;
    }
}

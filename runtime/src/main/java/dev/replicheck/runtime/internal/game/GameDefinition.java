package dev.replicheck.runtime.internal.game;

import dev.replicheck.runtime.AudienceComponent;
import dev.replicheck.runtime.ClientNode;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Limits;
import dev.replicheck.runtime.LoginCheck;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.Node;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.WorkerNode;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.Accessor;
import dev.replicheck.runtime.internal.codec.ValueTypes;
import dev.replicheck.runtime.internal.settings.PlainSettings;
import dev.replicheck.runtime.internal.settings.SavedNames;
import dev.replicheck.runtime.internal.slice.ExpandedComponent;
import dev.replicheck.runtime.internal.slice.ExpandedSlice;
import dev.replicheck.runtime.internal.state.Chunk;
import dev.replicheck.runtime.internal.state.ChunkLayout;
import dev.replicheck.runtime.internal.wire.SchemaEntry;
import dev.replicheck.runtime.reflect.ComponentTypes;
import dev.replicheck.runtime.reflect.Setting;
import dev.replicheck.runtime.reflect.Version;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A checked game. It never changes, so nodes and simulations can share it. */
public final class GameDefinition {
    public static final Accessor<GameDefinition> ACCESS = new Accessor<>();

    private final GameSettings settings;
    private final Map<String, Class<? extends Component>> componentsByName = new TreeMap<>();
    private final Map<Class<?>, String> names = new HashMap<>();
    private final Set<Class<?>> withPlainSettings = new HashSet<>();
    private final Map<String, Supplier<? extends ReplicaChunk>> chunksByName = new TreeMap<>();
    private final Map<Class<?>, ChunkLayout> layouts = new HashMap<>();
    private final List<SchemaEntry> schema = new ArrayList<>();
    private final Set<EntityId> staticIds = new LinkedHashSet<>();

    public GameDefinition(GameSettings settings) {
        this.settings = settings;
        ValueTypes values = newValueTypes();
        settings.components.keySet().forEach(type -> addComponent(type, values));
        settings.chunks.forEach((type, factory) -> addChunk(type, factory, values));
        settings.levels.forEach(this::addLevel);
        schema.add(new SchemaEntry("tick rate", settings.tickRate, 0));
        schema.sort(Comparator.comparing(SchemaEntry::name));
    }

    public static GameDefinition of(Game game) {
        return ACCESS.get(game);
    }

    /** Returns the built-in and registered codecs, for use by one thread. */
    public ValueTypes newValueTypes() {
        ValueTypes values = new ValueTypes();
        settings.codecs.forEach(registration -> registration.accept(values));
        return values;
    }

    public long tickNanos() {
        return TimeUnit.SECONDS.toNanos(1) / settings.tickRate;
    }

    public @Nullable LoginCheck login() {
        return settings.login;
    }

    public Limits limits() {
        return settings.limits;
    }

    /** Returns the time between a gateway's sends to its clients, or 0 if it passes on each tick as it comes. */
    public long sendNanos() {
        return settings.sendRate >= settings.tickRate ? 0 : TimeUnit.SECONDS.toNanos(1) / settings.sendRate;
    }

    public @Nullable Grid grid() {
        return settings.grid;
    }

    public @Nullable InterestRange interest() {
        return settings.interest;
    }

    public List<Consumer<WorkerNode>> workerStart() {
        return thenScenery(settings.workerStart);
    }

    public List<Function<String, Spawn<?>>> avatars() {
        return settings.avatars;
    }

    public List<Consumer<ClientNode>> clientStart() {
        return thenScenery(settings.clientStart);
    }

    public List<SchemaEntry> schema() {
        return schema;
    }

    /** Returns the ids of the networked entities that the game's levels place. */
    public List<EntityId> staticIds() {
        return List.copyOf(staticIds);
    }

    /** Returns whether one of the game's levels places a networked entity of this id. */
    public boolean places(EntityId id) {
        return staticIds.contains(id);
    }

    public List<Level> levels() {
        return settings.levels;
    }

    public Set<Class<? extends Component>> componentClasses() {
        return Collections.unmodifiableSet(settings.components.keySet());
    }

    public ComponentTypes componentTypes() {
        return ComponentTypes.of(settings.components.keySet());
    }

    public <T extends Component> T create(Class<T> type, Node node) {
        Function<Node, ? extends Component> factory = settings.components.get(type);
        if (factory == null) {
            throw unregistered(type);
        }
        Component component = factory.apply(node);
        if (component == null || component.getClass() != type) {
            throw new IllegalStateException(
                    "The factory of " + type.getSimpleName() + " must return exactly that class, " + "but returned "
                            + (component == null ? null : component.getClass().getName()));
        }
        return type.cast(component);
    }

    /** Returns the name by which other nodes and records know a component's type. */
    public String nameOf(Component component) {
        String name = names.get(component.getClass());
        if (name == null) {
            throw unregistered(component.getClass());
        }
        return name;
    }

    boolean hasPlainSettings(Component component) {
        return withPlainSettings.contains(component.getClass());
    }

    public @Nullable Class<? extends Component> componentNamed(String name) {
        return componentsByName.get(name);
    }

    public ReplicaChunk createChunk(String name) {
        Supplier<? extends ReplicaChunk> factory = chunksByName.get(name);
        if (factory == null) {
            throw unregisteredChunk(name);
        }
        return factory.get();
    }

    /** Gives the fields of a behaviour or an explicit chunk their codecs, unless they have them, and returns its core. */
    Chunk prepare(Object holder) {
        ChunkLayout layout = layouts.get(holder.getClass());
        if (layout == null) {
            throw holder instanceof ReplicaChunk chunk
                    ? unregisteredChunk(chunk.name())
                    : unregistered(holder.getClass());
        }
        Chunk core = Chunk.of(holder);
        core.prepare(layout);
        return core;
    }

    private void addComponent(Class<? extends Component> type, ValueTypes values) {
        String settingsShape = needsMarkup(type) ? PlainSettings.shape(type) : "";
        List<String> allNames = SavedNames.checked(type);
        String name = allNames.get(0);
        names.put(type, name);
        for (String known : allNames) {
            Class<?> namesake = componentsByName.put(known, type);
            if (namesake != null) {
                throw new IllegalArgumentException(type.getName() + " needs a name of its own, since "
                        + namesake.getName() + " is also called " + known + "; give one another with @SavedAs");
            }
        }
        if (!settingsShape.isEmpty()) {
            withPlainSettings.add(type);
        }
        if (NetworkBehaviour.class.isAssignableFrom(type)) {
            ChunkLayout layout = ChunkLayout.of(name, allNames.subList(1, allNames.size()), type, values);
            layouts.put(type, layout);
            schema.add(layout.fingerprint("component " + name, settingsShape));
        } else {
            ChunkLayout.requireNone(type);
            schema.add(new SchemaEntry("component " + name, settingsShape.hashCode(), 0));
        }
    }

    private void addChunk(
            Class<? extends ReplicaChunk> type, Supplier<? extends ReplicaChunk> factory, ValueTypes values) {
        ReplicaChunk sample = factory.get();
        String name = sample.name();
        if (sample.getClass() != type) {
            throw new IllegalArgumentException("The factory of the chunk " + type.getSimpleName() + " returned a "
                    + sample.getClass().getName());
        }
        if (chunksByName.put(name, factory) != null || name.isEmpty()) {
            throw new IllegalArgumentException(
                    "The chunk " + type.getName() + " needs a name of its own, and '" + name + "' is not one");
        }
        ChunkLayout layout = ChunkLayout.of(name, List.of(), type, values);
        layouts.put(type, layout);

        schema.add(layout.fingerprint("chunk " + name, prepare(sample).traits()));
    }

    private void addLevel(Level level) {
        ExpandedSlice slice = level.slice();
        if (schema.stream().anyMatch(entry -> entry.name().equals(level.export().name()))) {
            throw new IllegalArgumentException("The game already has a level called '" + slice.name() + "'");
        }
        for (String path : slice.paths()) {
            for (ExpandedComponent expanded : slice.components(path).values()) {
                if (!settings.components.containsKey(expanded.schema().type())) {
                    throw unregistered(expanded.schema().type());
                }
            }
        }
        level.networked().forEach(path -> staticIds.add(slice.staticId(path)));
        schema.add(level.export());
    }

    /** Scenery comes last, since its factories may need the services that start-up provides. */
    private <N extends Node> List<Consumer<N>> thenScenery(List<Consumer<N>> startUp) {
        List<Consumer<N>> all = new ArrayList<>(startUp);
        all.add(node -> new Blueprints(this, node).activateScenery());
        return all;
    }

    /** Spares a game without settings the loading of all that reads them. The built-in ones are replicated, and right. */
    private static boolean needsMarkup(Class<?> type) {
        if (type == Component.class || type == TransformComponent.class || type == AudienceComponent.class) {
            return false;
        }
        for (Field field : type.getDeclaredFields()) {
            for (Annotation annotation : field.getAnnotations()) {
                if (annotation.annotationType().getPackageName().equals(Setting.class.getPackageName())) {
                    return true;
                }
            }
        }
        return type.isAnnotationPresent(Version.class) || needsMarkup(type.getSuperclass());
    }

    private static IllegalStateException unregistered(Class<?> type) {
        return new IllegalStateException(type.getSimpleName() + " is not registered in the game. Add it with "
                + "Game.builder().components(" + type.getSimpleName() + ".class)");
    }

    private static IllegalStateException unregisteredChunk(String name) {
        return new IllegalStateException(
                "The chunk " + name + " is not registered in the game's NetworkContext. Add it "
                        + "with Game.builder().network(context -> context.register(...))");
    }
}

package dev.replicheck.runtime.internal.game;

import dev.replicheck.runtime.Audience;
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
import dev.replicheck.runtime.binding.NetBindable;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.Accessor;
import dev.replicheck.runtime.internal.codec.Constructors;
import dev.replicheck.runtime.internal.codec.ValueTypes;
import dev.replicheck.runtime.internal.schema.Declaration;
import dev.replicheck.runtime.internal.schema.Declaration.Head;
import dev.replicheck.runtime.internal.schema.DeclaredMember;
import dev.replicheck.runtime.internal.schema.Schema;
import dev.replicheck.runtime.internal.settings.PlainSettings;
import dev.replicheck.runtime.internal.settings.SavedNames;
import dev.replicheck.runtime.internal.slice.ExpandedComponent;
import dev.replicheck.runtime.internal.slice.ExpandedSlice;
import dev.replicheck.runtime.internal.state.Chunk;
import dev.replicheck.runtime.internal.state.ChunkLayout;
import dev.replicheck.runtime.internal.state.FieldLayout;
import dev.replicheck.runtime.reflect.ComponentTypes;
import dev.replicheck.runtime.reflect.Setting;
import dev.replicheck.runtime.reflect.Version;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A checked game. It never changes, so nodes and simulations can share it. */
public final class GameDefinition {
    public static final Accessor<GameDefinition> ACCESS = new Accessor<>();

    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private final GameSettings settings;
    private final Map<String, Class<? extends Component>> componentsByName = new HashMap<>();
    private final Set<Class<?>> withPlainSettings = new HashSet<>();
    private final Map<String, Supplier<? extends ReplicaChunk>> chunksByName = new HashMap<>();
    private final Map<Class<?>, ChunkLayout> layouts = new HashMap<>();
    private final Declarations declarations = new Declarations();
    private final Schema schema;
    private final Set<EntityId> staticIds = new LinkedHashSet<>();

    public GameDefinition(GameSettings settings) {
        this.settings = settings;
        ValueTypes values = newValueTypes();
        settings.components.keySet().forEach(type -> addComponent(type, values));
        settings.chunks.forEach((type, factory) -> addChunk(type, factory, values));
        settings.additions.forEach(this::requireRegistered);
        declarations.requireDistinctRpcs();
        declarations.noteLookalikes();
        List<Declaration> all = new ArrayList<>(declarations.all());
        settings.levels.forEach(level -> addLevel(level, all));
        Grid grid = settings.grid;
        all.add(new Declaration(
                Head.of(Declaration.Kind.GAME, "Game", List.of()),
                List.of(
                        // Workers whose containers differed would hand an entity back and forth.
                        DeclaredMember.value("containers", Audience.WORKERS, grid == null ? "none" : grid.describe()),
                        DeclaredMember.value("tickRate", Audience.EVERYONE, Integer.toString(settings.tickRate)))));
        schema = new Schema(all);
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
        return NANOS_PER_SECOND / settings.tickRate;
    }

    public @Nullable LoginCheck login() {
        return settings.login;
    }

    public Limits limits() {
        return settings.limits;
    }

    /** Returns the time between a gateway's sends to its clients, or 0 if it passes on each tick as it comes. */
    public long sendNanos() {
        return settings.sendRate >= settings.tickRate ? 0 : NANOS_PER_SECOND / settings.sendRate;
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

    public Schema schema() {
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
        if (!settings.components.containsKey(component.getClass())) {
            throw unregistered(component.getClass());
        }
        return nameOf(component.getClass());
    }

    public String nameOf(Class<? extends Component> type) {
        return declarations.of(type).name();
    }

    public Declaration declarationOf(Class<? extends Component> type) {
        return declarations.of(type);
    }

    /** Returns the declaration of a registered chunk, or null. */
    public @Nullable Declaration chunkNamed(String name) {
        return schema.declarations().stream()
                .filter(each -> each.head().kind() == Declaration.Kind.CHUNK
                        && each.name().equals(name))
                .findFirst()
                .orElse(null);
    }

    /** Returns the replicated fields that a component's class declares. */
    public List<FieldLayout> fieldsOf(Class<? extends Component> type) {
        ChunkLayout layout = layouts.get(type);
        return layout == null ? List.of() : layout.fields();
    }

    public boolean isBuiltIn(Declaration declaration) {
        Class<?> type = componentsByName.get(declaration.name());
        return type != null && Declarations.isBuiltIn(type);
    }

    /** Returns the class for what another build calls a component, given that build's declarations; or null. */
    public @Nullable Class<? extends Component> componentFor(String name, List<Declaration> theirs) {
        Class<? extends Component> type = componentsByName.get(name);
        for (int i = 0; type == null && i < theirs.size(); i++) {
            for (String former :
                    theirs.get(i).name().equals(name) ? theirs.get(i).formerly() : List.<String>of()) {
                type = type != null ? type : componentsByName.get(former);
            }
        }
        return type;
    }

    List<GameSettings.Addition> additions() {
        return settings.additions;
    }

    /** Returns an entity's classes, and after them the allowed ones that the game adds to it, or to those in turn. */
    List<Class<? extends Component>> withAdditions(
            Stream<Class<? extends Component>> own, Predicate<Class<? extends Component>> allowed) {
        List<Class<? extends Component>> types = new ArrayList<>(own.toList());
        for (int i = 0; i < types.size(); i++) {
            for (GameSettings.Addition addition : settings.additions) {
                if (addition.existing().isAssignableFrom(types.get(i))
                        && types.stream().noneMatch(addition.added()::isAssignableFrom)
                        && allowed.test(addition.added())) {
                    types.add(addition.added());
                }
            }
        }
        return types;
    }

    /** Returns the classes of the components of a level's entity on its primary. */
    List<Class<? extends Component>> componentsOf(Level level, String path) {
        return withAdditions(
                level.slice().components(path).values().stream()
                        .map(each -> each.schema().type()),
                type -> true);
    }

    /** Returns the declaration of a component, or of an explicit chunk. One that has fields is prepared. */
    Declaration declarationOf(Object instance) {
        ChunkLayout layout = layouts.get(instance.getClass());
        return layout == null ? declarations.of(instance.getClass()) : declarations.of(instance, layout);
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
        List<DeclaredMember> plain = needsMarkup(type) ? PlainSettings.declare(type) : List.of();
        List<String> allNames = SavedNames.checked(type);
        String name = allNames.get(0);
        for (String known : allNames) {
            Class<?> namesake = componentsByName.put(known, type);
            if (namesake != null) {
                throw new IllegalArgumentException(type.getName() + " needs a name of its own, since "
                        + namesake.getName() + " is also called " + known + "; give one another with @SavedAs");
            }
        }
        if (!plain.isEmpty()) {
            withPlainSettings.add(type);
        }
        Version version = type.getAnnotation(Version.class);
        Head head = new Head(
                Declaration.Kind.COMPONENT,
                name,
                allNames.subList(1, allNames.size()),
                version == null ? 1 : version.value(),
                List.of(),
                NetBindable.class.isAssignableFrom(type) ? List.of(Declaration.BINDABLE) : List.of());
        if (NetworkBehaviour.class.isAssignableFrom(type)) {
            ChunkLayout layout = ChunkLayout.of(name, head.formerly(), type, values);
            layouts.put(type, layout);
            Component sample = layout.hasTraits() ? sampleOf(type) : null;
            declarations.add(type, head, layout, sample == null ? null : Chunk.of(sample), plain);
        } else {
            ChunkLayout.requireNone(type);
            declarations.add(type, head, null, null, plain);
        }
    }

    /** Returns an instance to look at, or null if only a node can make one. */
    @Nullable
    Component sampleOf(Class<? extends Component> type) {
        if (!settings.constructed.contains(type)) {
            return null;
        }
        try {
            Component sample = Constructors.withoutArguments(type).get();
            if (sample instanceof NetworkBehaviour) {
                prepare(sample);
            }
            return sample;
        } catch (RuntimeException e) {
            // The first spawn will throw the same, and say where.
            return null;
        }
    }

    private void requireRegistered(GameSettings.Addition addition) {
        for (Class<?> type : List.of(addition.existing(), addition.added())) {
            if (!settings.components.containsKey(type)) {
                throw unregistered(type);
            }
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

        declarations.add(type, Head.of(Declaration.Kind.CHUNK, name, List.of()), layout, prepare(sample), List.of());
    }

    private void addLevel(Level level, List<Declaration> all) {
        ExpandedSlice slice = level.slice();
        if (all.stream()
                .anyMatch(each -> each.head().kind() == Declaration.Kind.LEVEL
                        && each.name().equals(slice.name()))) {
            throw new IllegalArgumentException("The game already has a level called '" + slice.name() + "'");
        }
        for (String path : slice.paths()) {
            for (ExpandedComponent expanded : slice.components(path).values()) {
                if (!settings.components.containsKey(expanded.schema().type())) {
                    throw unregistered(expanded.schema().type());
                }
            }
        }
        Map<Class<? extends Component>, List<FieldLayout>> fields = new HashMap<>();
        for (String path : level.networked()) {
            staticIds.add(slice.staticId(path));
            level.requireSavable(
                    path, componentsOf(level, path), type -> fields.computeIfAbsent(type, this::fieldsWithChunk));
        }
        all.add(level.declare(type -> withPlainSettings.contains(type) ? sampleOf(type) : null));
    }

    /** Adds the fields of an explicit chunk, unless a factory or a setting may decide which chunk that is. */
    private List<FieldLayout> fieldsWithChunk(Class<? extends Component> type) {
        List<FieldLayout> fields = new ArrayList<>(fieldsOf(type));
        if (NetBindable.class.isAssignableFrom(type)
                && !withPlainSettings.contains(type)
                && sampleOf(type) instanceof NetBindable sample) {
            try {
                ChunkLayout layout = layouts.get(sample.getNetworkBinding().getClass());
                fields.addAll(layout == null ? List.of() : layout.fields());
            } catch (RuntimeException e) {
                // It may need its entity. The worker that places it checks again.
                return fields;
            }
        }
        return fields;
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

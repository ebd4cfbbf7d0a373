package dev.replicheck.runtime.internal.game;

import dev.replicheck.runtime.AudienceComponent;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.Node;
import dev.replicheck.runtime.binding.NetBindable;
import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.settings.PlainSettings;
import dev.replicheck.runtime.internal.slice.ExpandedSlice;
import dev.replicheck.runtime.internal.wire.Blueprint;
import dev.replicheck.runtime.slice.SliceInstance;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Builds a node's entities: from a spawn, from a level, or from the description that another node or run made of one. */
public final class Blueprints {
    /** Stands for the settings of a level's entity, which every node reads from its own export. It is CBOR's null. */
    private static final byte[] FROM_LEVEL = {(byte) 0xf6};

    private final GameDefinition game;
    private final Node node;

    public Blueprints(GameDefinition game, Node node) {
        this.game = game;
        this.node = node;
    }

    /** Describes an entity. {@code chunks} holds the explicit chunk of each component that has one, by position. */
    Blueprint describe(Entity entity, @Nullable ReplicaChunk[] chunks) {
        Entity placed = fromLevel(entity.id(), true);
        // Game code may have changed a level's entity and activated it again.
        boolean asPlaced =
                placed != null && Arrays.deepEquals(configurationOf(entity), configurationOf(addGained(placed, true)));
        List<Blueprint.Part> parts = new ArrayList<>();
        for (Component component : entity.components()) {
            ReplicaChunk chunk = chunks[parts.size()];
            parts.add(new Blueprint.Part(
                    game.nameOf(component),
                    chunk == null ? "" : chunk.name(),
                    asPlaced ? FROM_LEVEL : settingsOf(component, entity)));
        }
        return new Blueprint(entity.name(), parts);
    }

    public static boolean isFromLevel(Blueprint.Part part) {
        return Arrays.equals(part.settings(), FROM_LEVEL);
    }

    /**
     * Returns an inactive entity to restore a record into. One from a level is as the level has it now.
     *
     * @param lenient whether a setting may hold a constant that this build does not know
     */
    public Entity build(EntityId id, Blueprint blueprint, boolean lenient) {
        return addGained(build(id, blueprint, false, lenient), true);
    }

    /** Returns an inactive entity with one component for each part, in order, and its replicated fields untouched. */
    Entity buildProxy(EntityId id, Blueprint blueprint) {
        return addGained(build(id, blueprint, true, true), false);
    }

    /** Returns a new, inactive instance of an entity that a level places, or null if no level has that id. */
    public @Nullable Entity fromLevel(EntityId id) {
        Entity placed = fromLevel(id, false);
        return placed == null ? null : addGained(placed, true);
    }

    /**
     * Creates a component. A behaviour gets its codecs before anything writes to it, so that such writes meet the same limits as
     * any other, and a client outside an audience sees the class's own default.
     */
    public <T extends Component> T create(Class<T> type) {
        T component = game.create(type, node);
        if (component instanceof NetworkBehaviour) {
            game.prepare(component);
        }
        return component;
    }

    /** Returns the entities of a spawn, the main one first: inactive, owned and initialised. */
    public List<Entity> assemble(SpawnRecipe<?> recipe, Supplier<EntityId> ids) {
        SpawnRecipe.Prefab prefab = recipe.prefab();
        SliceInstance instance = prefab == null
                ? new SliceInstance(Map.of(SpawnRecipe.MAIN, new Entity(ids.get(), recipe.name())))
                : instantiate(recipe.name(), prefab, ids);
        Entity main = instance.entity(prefab == null ? SpawnRecipe.MAIN : prefab.mainPath());
        for (Class<? extends Component> type : recipe.components()) {
            if (main.components().stream().noneMatch(component -> component.getClass() == type)) {
                main.add(create(type));
            }
        }
        List<Entity> entities = new ArrayList<>(instance.entities());
        entities.remove(main);
        entities.add(0, main);
        for (Entity entity : entities) {
            addGained(entity, true);
            if (entity.find(NetworkBehaviour.class).isPresent()) {
                addBinding(entity);
            }
            entity.find(NetBindingComponent.class).ifPresent(binding -> binding.setOwner(recipe.owner()));
        }
        for (Consumer<Function<String, Entity>> initialiser : recipe.initialisers()) {
            initialiser.accept(path -> path.equals(SpawnRecipe.MAIN) ? main : instance.entity(path));
        }
        main.find(AudienceComponent.class).ifPresent(audience -> entities.forEach(it -> share(audience, it)));
        return entities;
    }

    /** The parts of something that is hidden must not give it away. */
    private void share(AudienceComponent audience, Entity part) {
        if (part.find(AudienceComponent.class).isEmpty()
                && part.find(NetBindingComponent.class).isPresent()) {
            AudienceComponent copy = create(AudienceComponent.class);
            part.add(copy);
            copy.showTo(audience.players());
            copy.setAudience(audience.audience());
            audience.scope().ifPresent(copy::setScope);
            copy.setAtAnyDistance(audience.isAtAnyDistance());
        }
    }

    /** Activates this node's own copies of the levels' entities that do not replicate. */
    void activateScenery() {
        for (Level level : game.levels()) {
            for (String path : level.scenery()) {
                level.slice().createStatic(path, this::create, false).activate(node.context());
            }
        }
    }

    private Entity build(EntityId id, Blueprint blueprint, boolean plainOnly, boolean lenient) {
        if (id.isStatic() && blueprint.parts().stream().anyMatch(Blueprints::isFromLevel)) {
            Entity placed = fromLevel(id, plainOnly);
            if (placed == null) {
                throw new MalformedDataException("No level of the game places '" + blueprint.name() + "' any more");
            }
            return placed;
        }
        Entity entity = new Entity(id, blueprint.name());
        for (Blueprint.Part part : blueprint.parts()) {
            Class<? extends Component> type = game.componentNamed(part.type());
            if (type == null) {
                throw new MalformedDataException("The game has no component called " + part.type());
            }
            Component component = game.create(type, node);
            if (part.settings().length > 0) {
                PlainSettings.apply(part.settings(), component, blueprint.name(), lenient);
            }
            entity.add(component);
        }
        return entity;
    }

    private @Nullable Entity fromLevel(EntityId id, boolean plainOnly) {
        for (Level level : game.levels()) {
            Optional<String> path = level.slice().pathOf(id);
            if (path.isPresent()) {
                return addBinding(level.slice().createStatic(path.get(), this::create, plainOnly));
            }
        }
        return null;
    }

    /** Adds what the game adds to the entity's components. Only a primary can be asked for an explicit chunk. */
    private Entity addGained(Entity entity, boolean primary) {
        if (!game.additions().isEmpty()) {
            List<Class<? extends Component>> types = game.withAdditions(
                    entity.components().stream().map(Component::getClass),
                    type -> primary || !NetBindable.class.isAssignableFrom(type));
            types.subList(entity.components().size(), types.size()).forEach(type -> entity.add(create(type)));
        }
        return entity;
    }

    private Entity addBinding(Entity entity) {
        return entity.find(NetBindingComponent.class).isPresent()
                ? entity
                : entity.add(game.create(NetBindingComponent.class, node));
    }

    private Object[] configurationOf(Entity entity) {
        return entity.components().stream()
                .map(component -> new Object[] {game.nameOf(component), settingsOf(component, entity)})
                .toArray();
    }

    private byte[] settingsOf(Component component, Entity entity) {
        return game.hasPlainSettings(component) ? PlainSettings.encode(component, entity.name()) : Bytes.NONE;
    }

    private SliceInstance instantiate(String name, SpawnRecipe.Prefab prefab, Supplier<EntityId> ids) {
        ExpandedSlice slice = ExpandedSlice.of(prefab.slice());
        return slice.instantiate(ids, this::create, path -> path.equals(prefab.mainPath()) ? name : name + "/" + path);
    }
}

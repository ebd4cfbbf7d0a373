package dev.replicheck.runtime.internal.game;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.slice.ExpandedSlice;
import dev.replicheck.runtime.slice.SliceInstance;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Makes the entities that a {@link Spawn} describes. */
public final class Assembler {
    private final Blueprints blueprints;
    private final Supplier<EntityId> ids;

    public Assembler(Blueprints blueprints, Supplier<EntityId> ids) {
        this.blueprints = blueprints;
        this.ids = ids;
    }

    /** Returns the entities, the main one first: inactive, owned and initialised. */
    public List<Entity> assemble(SpawnRecipe<?> recipe) {
        SpawnRecipe.Prefab prefab = recipe.prefab();
        SliceInstance instance = prefab == null ? single(recipe.name()) : instantiate(recipe.name(), prefab);
        Entity main = instance.entity(prefab == null ? SpawnRecipe.MAIN : prefab.mainPath());
        for (Class<? extends Component> type : recipe.components()) {
            if (main.components().stream().noneMatch(component -> component.getClass() == type)) {
                main.add(blueprints.create(type));
            }
        }
        List<Entity> entities = new ArrayList<>(instance.entities());
        entities.remove(main);
        entities.add(0, main);
        for (Entity entity : entities) {
            if (entity.find(NetworkBehaviour.class).isPresent()) {
                blueprints.addBinding(entity);
            }
            entity.find(NetBindingComponent.class).ifPresent(binding -> binding.setOwner(recipe.owner()));
        }
        for (Consumer<Function<String, Entity>> initialiser : recipe.initialisers()) {
            initialiser.accept(path -> path.equals(SpawnRecipe.MAIN) ? main : instance.entity(path));
        }
        return entities;
    }

    private SliceInstance single(String name) {
        return new SliceInstance(Map.of(SpawnRecipe.MAIN, new Entity(ids.get(), name)));
    }

    private SliceInstance instantiate(String name, SpawnRecipe.Prefab prefab) {
        ExpandedSlice slice = ExpandedSlice.of(prefab.slice());
        return slice.instantiate(
                ids, blueprints::create, path -> path.equals(prefab.mainPath()) ? name : name + "/" + path);
    }
}

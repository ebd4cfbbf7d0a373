package dev.replicheck.testkit.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Node;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.internal.game.Blueprints;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.game.SpawnRecipe;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.testkit.internal.schema.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lets a test that names one build's classes reach the same components in the cluster's other builds. */
final class Counterparts {
    private final World world;
    private final Builds builds;

    Counterparts(World world, Builds builds) {
        this.world = world;
        this.builds = builds;
    }

    /** Whether the entity has this component, in any build's class. */
    boolean has(Entity entity, Class<? extends Component> type) {
        return entity.find(type).isPresent() || counterpartIn(entity, type) != null;
    }

    /** The entity's own component of this class, or else a stand-in for its counterpart. */
    <T extends Component> T get(Entity entity, Node node, Class<T> type) {
        StandIn<T> standIn = standIn(entity, node, type);
        return standIn == null ? entity.get(type) : standIn.component();
    }

    /** As {@link #get}, with a stand-in that keeps up with later changes, for listeners. */
    <T extends Component> T follow(Entity entity, Node node, Class<T> type) {
        StandIn<T> standIn = standIn(entity, node, type);
        return standIn == null ? entity.get(type) : standIn.following();
    }

    /** Runs code that may write to what {@link #get} gives. */
    <T extends Component> void act(Entity entity, Node node, Class<T> type, Consumer<? super T> code) {
        StandIn<T> standIn = standIn(entity, node, type);
        if (standIn == null) {
            code.accept(entity.get(type));
        } else {
            code.accept(standIn.component());
            standIn.flush();
        }
    }

    /** Whether a build has the very classes that a spawn names. */
    static boolean suits(Game build, SpawnRecipe<?> recipe) {
        return classesOf(build).contains(recipe.type()) && classesOf(build).containsAll(recipe.components());
    }

    /** The same spawn in another build's classes, or null if it needs none or has none. A slice is tied to its own build's. */
    @Nullable
    Spawn<?> translate(SpawnRecipe<?> recipe, Game build, Node node) {
        if (suits(build, recipe) || recipe.prefab() != null) {
            return null;
        }
        List<Class<? extends Component>> own = new ArrayList<>();
        for (Class<? extends Component> type : recipe.components()) {
            classesOf(build).stream().filter(it -> areOne(it, type)).findFirst().ifPresent(own::add);
        }
        if (own.size() < recipe.components().size()
                || recipe.components().stream().anyMatch(type -> buildWith(type) == null)) {
            return null;
        }
        Spawn<? extends Component> spawn = Spawn.of(recipe.name(), own.get(0));
        for (Class<? extends Component> type : own) {
            spawn = spawn.with(type);
        }
        spawn = recipe.owner() == null ? spawn : spawn.owner(recipe.owner());
        spawn = recipe.worker() == null ? spawn : spawn.on(recipe.worker());
        return spawn.init(main -> initialise(main.entity(), recipe, node));
    }

    private void initialise(Entity real, SpawnRecipe<?> recipe, Node node) {
        Entity asDescribed = new Entity(real.id(), real.name());
        List<StandIn<?>> standIns = new ArrayList<>();
        for (Class<? extends Component> type : recipe.components()) {
            Component blank = create(type, node);
            asDescribed.add(blank);
            standIns.add(new StandIn<>(blank, requireNonNull(counterpartIn(real, type)), node.name(), world::fail));
        }
        recipe.initialisers().forEach(initialiser -> initialiser.accept(path -> asDescribed));
        standIns.forEach(StandIn::flush);
    }

    private <T extends Component> @Nullable StandIn<T> standIn(Entity entity, Node node, Class<T> type) {
        Component real = builds.known.size() == 1 || entity.find(type).isPresent() ? null : counterpartIn(entity, type);
        return real == null ? null : new StandIn<>(create(type, node), real, node.name(), world::fail);
    }

    private <T extends Component> T create(Class<T> type, Node node) {
        return new Blueprints(GameDefinition.of(requireNonNull(buildWith(type))), node).create(type);
    }

    private @Nullable Component counterpartIn(Entity entity, Class<? extends Component> type) {
        return (builds.known.size() == 1 || buildWith(type) == null)
                ? null
                : entity.components().stream()
                        .filter(it -> areOne(it.getClass(), type))
                        .findFirst()
                        .orElse(null);
    }

    private @Nullable Game buildWith(Class<? extends Component> type) {
        return builds.known.stream()
                .filter(build -> classesOf(build).contains(type))
                .findFirst()
                .orElse(null);
    }

    private static Set<Class<? extends Component>> classesOf(Game build) {
        return GameDefinition.of(build).componentClasses();
    }

    private static boolean areOne(Class<?> one, Class<?> other) {
        return Names.ofComponent(one).overlaps(Names.ofComponent(other));
    }
}

package dev.replicheck.specs.zoo.deep;

import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.specs.zoo.ZooBug;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;

/** Needs the top of a crafting tree, in a bag of three kinds of item where each failed recipe spoils what it had. */
@SuppressWarnings("EnumOrdinal") // the constants are declared in the order in which they are used
final class TopRecipe implements ZooBug {
    enum Item {
        ORE,
        COAL,
        WOOD,
        INGOT,
        STEEL,
        BLADE,
        SWORD,
        RELIC
    }

    record Recipe(Item first, Item second, Item product) {}

    private static final int KINDS_IN_A_BAG = 3;
    private static final List<Item> RAW = List.of(Item.ORE, Item.COAL, Item.WOOD);
    private static final List<Recipe> RECIPES = List.of(
            new Recipe(Item.ORE, Item.COAL, Item.INGOT),
            new Recipe(Item.INGOT, Item.COAL, Item.STEEL),
            new Recipe(Item.STEEL, Item.INGOT, Item.BLADE),
            new Recipe(Item.BLADE, Item.WOOD, Item.SWORD),
            new Recipe(Item.SWORD, Item.STEEL, Item.RELIC));

    static final class Bag extends NetworkBehaviour {
        final NetworkMap<Item, Integer> items = new NetworkMap<>();

        private final boolean fixed;

        Bag(boolean fixed) {
            this.fixed = fixed;
        }

        void gather(Item item) {
            if (items.containsKey(item) || items.size() < KINDS_IN_A_BAG) {
                items.merge(item, 1, Integer::sum);
            }
        }

        void craft(Recipe recipe) {
            boolean hadFirst = items.remove(recipe.first()) != null;
            boolean hadSecond = items.remove(recipe.second()) != null;
            if (hadFirst && hadSecond) {
                items.put(recipe.product(), yieldOf(recipe.product()));
            }
        }

        private int yieldOf(Item product) {
            // The mistake: the table was not extended when relics were added.
            return product == Item.RELIC && !fixed ? 0 : 1;
        }
    }

    @Override
    public String id() {
        return "Z23";
    }

    @Override
    public String mistake() {
        return "the last recipe of a crafting tree yields nothing";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        Game game = Game.builder().component(Bag.class, node -> new Bag(fixed)).build();
        Cluster cluster = Cluster.of(game).workers(2).start(sim);
        Replicas<Bag> bag = cluster.spawn("bag", Bag.class);

        sim.always("no stack is empty", () -> !bag.latest().items.containsValue(0));
        sim.explore()
                .action("gather", () -> RAW, item -> bag.onAuthority(it -> it.gather(item)))
                .action("craft", integers().between(0, RECIPES.size() - 1), recipe -> {
                    bag.onAuthority(it -> it.craft(RECIPES.get(recipe)));
                })
                .weight(2)
                .faults(cluster.handovers())
                .runFor(ofSeconds(10));
    }

    @Override
    public void shortestPlan(Replay plan) {
        make(Item.RELIC, plan);
    }

    private static void make(Item item, Replay plan) {
        if (RAW.contains(item)) {
            plan.at("0s").step("gather", item);
            return;
        }
        int recipe = item.ordinal() - RAW.size();
        make(RECIPES.get(recipe).first(), plan);
        make(RECIPES.get(recipe).second(), plan);
        plan.at("0s").step("craft", recipe);
    }
}

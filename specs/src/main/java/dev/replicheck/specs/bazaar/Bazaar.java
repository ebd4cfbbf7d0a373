package dev.replicheck.specs.bazaar;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Spawn;
import java.util.List;

/** The game's definition, its entities, and its audit. */
public final class Bazaar {
    /** What every node runs. It spawns nothing by itself. */
    public static final Game GAME = Game.of(Bag.class, Chest.class);

    private Bazaar() {}

    /** Describes a player's bag, called {@code alice's bag}. It outlives the player's session. */
    public static Spawn<Bag> bag(String player, ItemStack... contents) {
        return stash(player + "'s bag", Bag.class, contents).owner(player);
    }

    /** Describes a chest. */
    public static Spawn<Chest> chest(String name, ItemStack... contents) {
        return stash(name, Chest.class, contents);
    }

    /** Counts an item over the stashes of a world, at hand and on offer. What is on its way between two is left out. */
    public static int total(Item item, List<? extends Stash> world) {
        return world.stream()
                .flatMap(Stash::belongings)
                .filter(stack -> stack.item() == item)
                .mapToInt(ItemStack::count)
                .sum();
    }

    private static <T extends Stash> Spawn<T> stash(String name, Class<T> type, ItemStack... contents) {
        List<ItemStack> stacks = List.of(contents);
        return Spawn.of(name, type).persistent().init(stash -> stacks.forEach(stash::add));
    }
}

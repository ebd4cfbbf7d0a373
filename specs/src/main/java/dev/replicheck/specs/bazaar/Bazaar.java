package dev.replicheck.specs.bazaar;

import static dev.replicheck.specs.bazaar.Item.ORE;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Spawn;
import java.util.List;

/** The game's definition, its entities, and its audit. */
public final class Bazaar {
    /** The market alone: bags and chests. It spawns nothing by itself, and lets anyone in. */
    public static final Game GAME = Game.of(Bag.class, Chest.class);

    /** What a new hero has in the bag. */
    public static final int FIRST_ORE = 20;

    private Bazaar() {}

    /** Returns the whole game: the market with logins, heroes, mail, chat, parties and matches. */
    public static Game online(Accounts accounts) {
        return town(accounts)
                .components(Mailbox.class, DailyReward.class)
                .avatar(player -> hero(player).with(Mailbox.class).with(DailyReward.class))
                .build();
    }

    static Game.Builder town(Accounts accounts) {
        return GAME.toBuilder()
                .components(Hero.class, Chat.class, Party.class, Match.class, Die.class)
                .tickRate(10)
                .login(accounts)
                .onWorkerStart(worker -> worker.findOrSpawn(Spawn.of("square", Chat.class)));
    }

    static Spawn<Hero> hero(String player) {
        return Spawn.of(Hero.keyOf(player), Hero.class).with(Bag.class, bag -> bag.add(ORE.times(FIRST_ORE)));
    }

    /** Names from clients become parts of keys, so they are checked first. */
    static boolean isValidName(String name) {
        return name.matches("[\\w-]{1,20}");
    }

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

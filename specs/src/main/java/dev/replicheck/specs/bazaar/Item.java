package dev.replicheck.specs.bazaar;

/** The kinds of thing that can be owned. */
public enum Item {
    /** Found in chests. */
    ORE,
    /** What ore is bought with. */
    GOLD;

    /** Returns a stack of this many. */
    public ItemStack times(int count) {
        return new ItemStack(this, count);
    }
}

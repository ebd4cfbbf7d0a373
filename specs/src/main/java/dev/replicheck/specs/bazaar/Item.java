package dev.replicheck.specs.bazaar;

/** The kinds of thing that can be owned. */
public enum Item {
    /** Found in chests. */
    ORE(0),
    /** What ore is bought with. */
    GOLD(1);

    /** Where a stash keeps it. Records hold this number, so it never changes. */
    final int slot;

    Item(int slot) {
        this.slot = slot;
    }

    /** Returns a stack of this many. */
    public ItemStack times(int count) {
        return new ItemStack(this, count);
    }
}

package dev.replicheck.specs.bazaar;

/**
 * Some items of one kind.
 *
 * @param item the kind
 * @param count at least 1
 */
public record ItemStack(Item item, int count) {
    /** Decoding runs this too, so a client cannot give away a negative amount. */
    public ItemStack {
        if (count < 1) {
            throw new IllegalArgumentException("A stack holds at least 1 item, not " + count);
        }
    }

    @Override
    public String toString() {
        return count + " " + item;
    }
}

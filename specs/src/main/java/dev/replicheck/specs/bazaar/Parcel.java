package dev.replicheck.specs.bazaar;

import dev.replicheck.runtime.entity.EntityRef;
import java.util.List;

/**
 * Items on their way from one stash to another.
 *
 * @param serial rises with each parcel of the sender's
 * @param inExchangeFor the goods that the contents pay for; empty for a gift
 */
record Parcel(
        EntityRef<Stash> from, EntityRef<Stash> to, long serial, ItemStack contents, List<ItemStack> inExchangeFor) {}

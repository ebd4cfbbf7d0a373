package dev.replicheck.specs.bazaar;

/**
 * The terms of a trade.
 *
 * @param goods what the seller has set aside
 * @param price what the seller wants for it
 */
public record Offer(ItemStack goods, ItemStack price) {}

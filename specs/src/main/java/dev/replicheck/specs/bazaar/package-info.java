/**
 * A sample game: players loot chests, give items away and trade them. No item is ever made or lost on the way, whatever
 * crashes. It uses only the runtime's public API. Start with {@link dev.replicheck.specs.bazaar.Stash}.
 */
@NullMarked
package dev.replicheck.specs.bazaar;

import org.jspecify.annotations.NullMarked;

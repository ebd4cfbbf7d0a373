/**
 * A sample game: players log in, trade, send mail, chat, and play dice in parties. No item is ever made or lost on the way,
 * whatever crashes. It uses only the runtime's public API. Start with {@link dev.replicheck.specs.bazaar.Bazaar}.
 */
@NullMarked
package dev.replicheck.specs.bazaar;

import org.jspecify.annotations.NullMarked;

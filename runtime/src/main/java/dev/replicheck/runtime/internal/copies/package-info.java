/** What workers and clients share: they hold copies of entities, run game code, and call authorities. */
@NullMarked
package dev.replicheck.runtime.internal.copies;

import org.jspecify.annotations.NullMarked;

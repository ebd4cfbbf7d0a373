/** Saves a worker's entities to the store and restores them from it. It uses authority, copies and the stored forms. */
@NullMarked
package dev.replicheck.runtime.internal.save;

import org.jspecify.annotations.NullMarked;

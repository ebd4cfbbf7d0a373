/**
 * One copy of an entity: its fields as values and as bytes, their changes and their listeners.  It knows nothing of
 * connections or of the game's definition; a node gives it a {@link dev.replicheck.runtime.internal.state.ReplicaHost}.
 */
@NullMarked
package dev.replicheck.runtime.internal.state;

import org.jspecify.annotations.NullMarked;

/**
 * One copy of an entity: its fields as values and as bytes, their changes and their listeners. It knows nothing of
 * connections; a node gives it a {@link dev.replicheck.runtime.internal.state.ReplicaHost}.
 */
@NullMarked
package dev.replicheck.runtime.internal.state;

import org.jspecify.annotations.NullMarked;

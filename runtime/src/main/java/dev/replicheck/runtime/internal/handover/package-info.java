/** Moves authority between workers. It is the highest of the protocols, and uses those that publish and save. */
@NullMarked
package dev.replicheck.runtime.internal.handover;

import org.jspecify.annotations.NullMarked;

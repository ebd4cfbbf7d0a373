/**
 * Seeded randomness and the noise that a shrinker can calm. Uses only the JDK.
 */
@NullMarked
package dev.replicheck.simnet.internal.choice;

import org.jspecify.annotations.NullMarked;

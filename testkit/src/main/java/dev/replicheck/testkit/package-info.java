/**
 * Simulation tests. Start at {@link dev.replicheck.testkit.SimTest} and {@link dev.replicheck.testkit.Simulation}.
 *
 * <p>Packages named {@code internal} are not part of the API.
 */
@NullMarked
package dev.replicheck.testkit;

import org.jspecify.annotations.NullMarked;

/**
 * Gives each process its own copy of the test's classes, rewritten so that their monitors, switch points and static
 * initialisers are the simulation's. Start at {@link dev.replicheck.simnet.internal.loader.ProgramLoader}.
 */
@NullMarked
package dev.replicheck.simnet.internal.loader;

import org.jspecify.annotations.NullMarked;

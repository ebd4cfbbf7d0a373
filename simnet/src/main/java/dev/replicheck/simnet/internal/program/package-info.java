/**
 * A program's process and its threads. They are real threads, of which only the one that holds the simulation's baton
 * runs. Start at {@link dev.replicheck.simnet.internal.program.SimProcess}.
 */
@NullMarked
package dev.replicheck.simnet.internal.program;

import org.jspecify.annotations.NullMarked;

/** Draws, replays and records the steps of one run, and implements the simulation that a test sees. */
@NullMarked
package dev.replicheck.testkit.internal.explore;

import org.jspecify.annotations.NullMarked;

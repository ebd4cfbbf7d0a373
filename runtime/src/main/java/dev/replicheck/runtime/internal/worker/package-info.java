/**
 * The worker: it runs game code at a fixed tick, under a lease. It wires the protocols together, and adds spawning,
 * players and leaving.
 */
@NullMarked
package dev.replicheck.runtime.internal.worker;

import org.jspecify.annotations.NullMarked;

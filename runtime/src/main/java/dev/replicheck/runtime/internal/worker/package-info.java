/**
 * The worker: it runs game code at a fixed tick, under a lease. Each protocol is a class of its own, and {@link
 * dev.replicheck.runtime.internal.worker.Worker} wires them together.
 */
@NullMarked
package dev.replicheck.runtime.internal.worker;

import org.jspecify.annotations.NullMarked;

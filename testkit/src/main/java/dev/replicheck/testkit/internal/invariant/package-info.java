/**
 * The invariants, one a file, each with a plain model of its own.
 *
 * <p>They see only what is reported to them, and never a layer's own bookkeeping.
 */
@NullMarked
package dev.replicheck.testkit.internal.invariant;

import org.jspecify.annotations.NullMarked;

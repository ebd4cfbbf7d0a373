/**
 * The invariants, one a file, each with a plain model of its own, and the observer through which a user's own
 * replication layer reports to them.
 *
 * <p>They see only what is reported to the ledger, and never a layer's own bookkeeping.
 */
@NullMarked
package dev.replicheck.testkit.internal.invariant;

import org.jspecify.annotations.NullMarked;

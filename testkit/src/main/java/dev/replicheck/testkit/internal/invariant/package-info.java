/**
 * The invariants that hold for the state of any replication layer, I1 to I6: one a file, each with a plain model of its
 * own. They see only what a layer reports of each {@link dev.replicheck.testkit.internal.invariant.Copy}, and never its
 * own bookkeeping. A user's own layer reports through the observer here.
 */
@NullMarked
package dev.replicheck.testkit.internal.invariant;

import org.jspecify.annotations.NullMarked;

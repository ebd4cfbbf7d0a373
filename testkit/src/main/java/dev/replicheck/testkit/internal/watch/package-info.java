/**
 * Watches a cluster of the runtime's nodes from outside, feeds the invariants of state, and checks the rules that only
 * the runtime has.
 *
 * <p>The probe says only when to look. Contents come from the public getters, events from real listeners, calls and
 * hooks from game code's own being run, what a client was sent from the wire, and saves, grants, leases and sessions
 * from the store. No rule is borrowed from the runtime: audiences, ranges and containers are worked out again here.
 * A cluster needs only {@link dev.replicheck.testkit.internal.watch.ClusterWatch}.
 */
@NullMarked
package dev.replicheck.testkit.internal.watch;

import org.jspecify.annotations.NullMarked;

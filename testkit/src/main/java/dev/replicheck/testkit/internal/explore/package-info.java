/**
 * One run of a test, from its spec to its outcome: the simulation that the test sees, and the steps that are drawn,
 * replayed and recorded in it. Start at {@code Trial}. It knows no cluster, and nothing of other runs.
 */
@NullMarked
package dev.replicheck.testkit.internal.explore;

import org.jspecify.annotations.NullMarked;

/**
 * Feeds what the runtime's nodes report to the ledger and the invariants, and decodes their frames for reports.
 *
 * <p>A cluster needs only {@link dev.replicheck.testkit.internal.probe.ClusterWatch}.
 */
@NullMarked
package dev.replicheck.testkit.internal.probe;

import org.jspecify.annotations.NullMarked;

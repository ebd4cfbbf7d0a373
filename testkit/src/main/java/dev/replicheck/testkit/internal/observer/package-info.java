/** Feeds the ledger from the public observer, by reading the live maps of a user's own replication layer. */
@NullMarked
package dev.replicheck.testkit.internal.observer;

import org.jspecify.annotations.NullMarked;

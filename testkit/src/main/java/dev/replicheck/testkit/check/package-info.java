/** The observer through which a replication layer of your own gets the built-in invariants. */
@NullMarked
package dev.replicheck.testkit.check;

import org.jspecify.annotations.NullMarked;

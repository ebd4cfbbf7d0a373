/**
 * The built-in invariants: their names, their switches, and the observer through which any replication layer can
 * feed them.
 */
@NullMarked
package dev.replicheck.testkit.check;

import org.jspecify.annotations.NullMarked;

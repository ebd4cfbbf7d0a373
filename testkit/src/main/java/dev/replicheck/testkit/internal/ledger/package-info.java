/**
 * What the observed layer has reported: the entities, who holds a copy of each, and what each copy contains.
 *
 * <p>The ledger judges nothing. It turns reports into changes, hands them to each entity's checkers, and notes them
 * in a recorded trace. It knows no replication layer.
 */
@NullMarked
package dev.replicheck.testkit.internal.ledger;

import org.jspecify.annotations.NullMarked;

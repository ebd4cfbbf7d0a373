/**
 * Game code that is wrong on a correct runtime, each beside its fix. A bug passes a run with no faults. Its spec is the
 * same for both versions, says which faults the game must survive, and does not script what sets the bug off.
 */
@NullMarked
package dev.replicheck.specs.zoo;

import org.jspecify.annotations.NullMarked;

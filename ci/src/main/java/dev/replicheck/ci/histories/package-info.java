/** Judges histories that other tools recorded, to hold the linearizability checker to known verdicts. */
@NullMarked
package dev.replicheck.ci.histories;

import org.jspecify.annotations.NullMarked;

/** The words and files that a test leaves: failures, replay commands, nondeterminism and coverage. */
@NullMarked
package dev.replicheck.testkit.internal.report;

import org.jspecify.annotations.NullMarked;

/**
 * Decides which runs come next and what their outcomes mean, and spreads them over threads. It uses explore, shrink and
 * report, and knows nothing of how JUnit carries out a run.
 */
@NullMarked
package dev.replicheck.testkit.internal.search;

import org.jspecify.annotations.NullMarked;

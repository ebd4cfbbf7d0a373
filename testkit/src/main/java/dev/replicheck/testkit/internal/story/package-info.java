/**
 * Reads a recorded trace as replication: which message carried which state, and the story of one key.
 *
 * <p>It uses only the trace, so it serves any layer that feeds the checkers. It runs only for reports.
 */
@NullMarked
package dev.replicheck.testkit.internal.story;

import org.jspecify.annotations.NullMarked;

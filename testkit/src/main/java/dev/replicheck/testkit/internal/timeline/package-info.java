/**
 * Turns a recorded trace into one self-contained HTML page.
 *
 * <p>The page's markup, style and scripts are resources beside these classes, inlined on writing. It uses only the
 * trace, so it needs no cluster.
 */
@NullMarked
package dev.replicheck.testkit.internal.timeline;

import org.jspecify.annotations.NullMarked;

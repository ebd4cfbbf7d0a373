/**
 * Explains a recorded run: as the story of one key, and as one self-contained HTML page.
 *
 * <p>The page's markup, style and scripts are resources beside these classes, inlined on writing. It uses only the
 * recording, so it needs no cluster.
 */
@NullMarked
package dev.replicheck.testkit.internal.timeline;

import org.jspecify.annotations.NullMarked;

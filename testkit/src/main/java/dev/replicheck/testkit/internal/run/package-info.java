/**
 * One run and its extension points. A cluster, the checkers and the socket driver start at {@link
 * dev.replicheck.testkit.internal.run.Run#of}. Knows nothing of searching or JUnit.
 */
@NullMarked
package dev.replicheck.testkit.internal.run;

import org.jspecify.annotations.NullMarked;

/** Decides which run comes next and what its outcome means. Plain code: JUnit and tools drive it from outside. */
@NullMarked
package dev.replicheck.testkit.internal.search;

import org.jspecify.annotations.NullMarked;

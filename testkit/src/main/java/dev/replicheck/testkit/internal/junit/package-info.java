/** Carries out a search under JUnit Jupiter, one invocation of a test template to each run. */
@NullMarked
package dev.replicheck.testkit.internal.junit;

import org.jspecify.annotations.NullMarked;

/** Plans: what a run did, as values that can be cut down, saved and printed. Knows neither JUnit nor jqwik. */
@NullMarked
package dev.replicheck.testkit.internal.plan;

import org.jspecify.annotations.NullMarked;

/** Lets jqwik properties take simulations and scenarios. Both classes here are found through service files. */
@NullMarked
package dev.replicheck.testkit.internal.jqwik;

import org.jspecify.annotations.NullMarked;

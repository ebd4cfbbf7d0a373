/** jqwik generators of valid component configurations, made from the markup on their settings. Uses no simulation. */
@NullMarked
package dev.replicheck.testkit.fields;

import org.jspecify.annotations.NullMarked;

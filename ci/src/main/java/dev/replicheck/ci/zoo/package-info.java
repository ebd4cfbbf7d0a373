/** Measures the search on the zoo's bugs. */
@NullMarked
package dev.replicheck.ci.zoo;

import org.jspecify.annotations.NullMarked;

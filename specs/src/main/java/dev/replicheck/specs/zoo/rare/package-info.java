/** Bugs that show only when two or three things coincide, on which aiming is measured. Uses only the public API. */
@NullMarked
package dev.replicheck.specs.zoo.rare;

import org.jspecify.annotations.NullMarked;

/** Bugs behind a long build-up, on which guided search is measured. Uses only the public API. */
@NullMarked
package dev.replicheck.specs.zoo.deep;

import org.jspecify.annotations.NullMarked;

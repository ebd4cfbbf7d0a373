/** Immutable vectors and rotations. The y axis points up. Uses nothing else. */
@NullMarked
package dev.replicheck.runtime.math;

import org.jspecify.annotations.NullMarked;

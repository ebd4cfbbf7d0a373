/** Slices: prefabs and levels made of entities and of other slices, and their files. Uses reflection and no network. */
@NullMarked
package dev.replicheck.runtime.slice;

import org.jspecify.annotations.NullMarked;

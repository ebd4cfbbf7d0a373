/** Slice files as data, and their expansion into entities. Uses reflection and documents. */
@NullMarked
package dev.replicheck.runtime.internal.slice;

import org.jspecify.annotations.NullMarked;

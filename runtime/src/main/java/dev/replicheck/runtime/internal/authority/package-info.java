/**
 * The entities that a worker is the authority of, their rows in the directory, and which worker should have them. The
 * protocols that publish, call, save and hand over are built on it, and it knows none of them.
 */
@NullMarked
package dev.replicheck.runtime.internal.authority;

import org.jspecify.annotations.NullMarked;

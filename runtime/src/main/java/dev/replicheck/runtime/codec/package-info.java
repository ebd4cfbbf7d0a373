/** How values become bytes: what a game implements to replicate types of its own. It uses nothing else. */
@NullMarked
package dev.replicheck.runtime.codec;

import org.jspecify.annotations.NullMarked;

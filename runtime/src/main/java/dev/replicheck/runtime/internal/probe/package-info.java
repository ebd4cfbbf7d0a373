/** What a node reports about itself, for checkers that watch from outside. Nothing here changes what a node does. */
@NullMarked
package dev.replicheck.runtime.internal.probe;

import org.jspecify.annotations.NullMarked;

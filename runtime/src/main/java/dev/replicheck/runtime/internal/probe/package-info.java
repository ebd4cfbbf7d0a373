/**
 * Tells checkers when to look at a node. What is there they find out for themselves, from the public getters and
 * listeners, the wire and the store. Nothing here changes what a node does.
 */
@NullMarked
package dev.replicheck.runtime.internal.probe;

import org.jspecify.annotations.NullMarked;

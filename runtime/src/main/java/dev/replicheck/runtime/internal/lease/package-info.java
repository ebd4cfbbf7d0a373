/** A worker's lease: the time for which it may act. It uses the node's loop and the wire. */
@NullMarked
package dev.replicheck.runtime.internal.lease;

import org.jspecify.annotations.NullMarked;

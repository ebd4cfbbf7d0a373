/** Typed buses, over which the components of one node talk. Nothing here crosses the network or uses another package. */
@NullMarked
package dev.replicheck.runtime.bus;

import org.jspecify.annotations.NullMarked;

/** A replicated map over plain Netty that uses nothing of the runtime, and gets the invariants all the same. */
@NullMarked
package dev.replicheck.specs.ownlayer;

import org.jspecify.annotations.NullMarked;

/**
 * What happened in a run: always as a hash, and on request as a stream of events. Uses only the JDK.
 */
@NullMarked
package dev.replicheck.simnet.internal.trace;

import org.jspecify.annotations.NullMarked;

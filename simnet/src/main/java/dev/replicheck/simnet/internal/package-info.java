/**
 * The kernel: virtual time, the event queue and the life of hosts. Not API; the testkit wraps it.
 */
@NullMarked
package dev.replicheck.simnet.internal;

import org.jspecify.annotations.NullMarked;

/** Netty's channels, event loops and timers, on simulated sockets. Uses sockets and the scheduler. */
@NullMarked
package dev.replicheck.simnet.internal.channel;

import org.jspecify.annotations.NullMarked;

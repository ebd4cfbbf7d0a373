/** Non-blocking stream and datagram sockets over links, with addresses and ports. Knows no channel, so any API can stand on it. */
@NullMarked
package dev.replicheck.simnet.internal.socket;

import org.jspecify.annotations.NullMarked;

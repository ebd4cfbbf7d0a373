/**
 * Netty's channels, event loop, promises and allocator, on top of the sockets of the link package.
 */
@NullMarked
package dev.replicheck.simnet.internal.channel;

import org.jspecify.annotations.NullMarked;

/** A node's environment on real TCP and UDP sockets. It uses Netty's NIO transport and knows no role of a node. */
@NullMarked
package dev.replicheck.runtime.internal.socket;

import org.jspecify.annotations.NullMarked;

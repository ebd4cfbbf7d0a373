/** A node's environment on real TCP and UDP sockets, with TLS and sealed datagrams. It knows no role of a node. */
@NullMarked
package dev.replicheck.runtime.internal.socket;

import org.jspecify.annotations.NullMarked;

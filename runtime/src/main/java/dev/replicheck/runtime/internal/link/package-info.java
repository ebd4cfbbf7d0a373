/**
 * Connections between nodes: framing, heartbeats, dialling again, the shared secret, datagrams and limits. It is the
 * only part of a node that touches its sockets, and it knows no protocol above the handshake.
 */
@NullMarked
package dev.replicheck.runtime.internal.link;

import org.jspecify.annotations.NullMarked;

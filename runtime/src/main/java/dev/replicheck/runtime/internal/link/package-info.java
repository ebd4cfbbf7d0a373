/**
 * Connections between nodes: framing, heartbeats, dialling again, the shared secret and datagrams. It is the only part
 * of a node that touches Netty.
 */
@NullMarked
package dev.replicheck.runtime.internal.link;

import org.jspecify.annotations.NullMarked;

/**
 * Runs a game's nodes on real TCP and UDP sockets: {@link dev.replicheck.runtime.socket.Servers} starts the cluster, and
 * {@link dev.replicheck.runtime.socket.SocketClient} a player's node. It only wires nodes to their environment.
 */
@NullMarked
package dev.replicheck.runtime.socket;

import org.jspecify.annotations.NullMarked;

/**
 * The JDK's network classes for programs, on the simulation's sockets. It stands in for the system calls, so the JDK's
 * own sockets and channels run above it, with their states, locks and exceptions. Start at {@code SocketCalls}.
 *
 * <p>Only what differs between operating systems is replaced whole: the selector and the asynchronous channels.
 */
@NullMarked
package dev.replicheck.simnet.internal.javanet;

import org.jspecify.annotations.NullMarked;

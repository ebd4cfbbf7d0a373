/**
 * The sockets that a cluster's nodes are given: simulated ones, bare or under Netty's embedded channels, or real ones on
 * the loopback interface, which run in real time on the test's thread. Each stream can be tapped. It uses run.
 */
@NullMarked
package dev.replicheck.testkit.internal.network;

import org.jspecify.annotations.NullMarked;

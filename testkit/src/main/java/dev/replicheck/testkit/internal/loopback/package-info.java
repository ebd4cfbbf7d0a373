/** Runs a simulation's hosts on real loopback sockets, in real time, on the test's thread. */
@NullMarked
package dev.replicheck.testkit.internal.loopback;

import org.jspecify.annotations.NullMarked;

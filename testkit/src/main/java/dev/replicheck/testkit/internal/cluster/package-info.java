/**
 * Runs the runtime's nodes on a simulation's hosts, and implements the cluster that a test sees. It stands on the
 * store, the network and the checkers, and takes from explore only the means to declare its faults.
 */
@NullMarked
package dev.replicheck.testkit.internal.cluster;

import org.jspecify.annotations.NullMarked;

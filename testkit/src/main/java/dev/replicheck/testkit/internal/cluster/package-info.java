/** Runs the runtime's nodes on a simulation's hosts. It is the only place that uses the internals of both. */
@NullMarked
package dev.replicheck.testkit.internal.cluster;

import org.jspecify.annotations.NullMarked;

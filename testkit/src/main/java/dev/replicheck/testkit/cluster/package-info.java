/**
 * A whole game cluster inside a simulation: start at {@link dev.replicheck.testkit.cluster.Cluster}. Replicheck
 * implements the interfaces here, and may add to them. AssertJ's own {@code assertThat} takes a cluster, replicas, a
 * recording and a wiretap.
 */
@NullMarked
package dev.replicheck.testkit.cluster;

import org.jspecify.annotations.NullMarked;

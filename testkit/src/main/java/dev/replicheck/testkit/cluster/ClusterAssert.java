package dev.replicheck.testkit.cluster;

import dev.replicheck.testkit.internal.cluster.AssertionSupport;
import org.assertj.core.api.AbstractAssert;

/** Assertions on a cluster as it is now. None advances time. */
public final class ClusterAssert extends AbstractAssert<ClusterAssert, Cluster> {
    /** AssertJ's {@code assertThat(cluster)} calls this. */
    public ClusterAssert(Cluster actual) {
        super(actual, ClusterAssert.class);
    }

    /** Verifies that every entity is on the nodes that should hold it, and that each copy equals the authority. */
    public ClusterAssert hasConverged() {
        AssertionSupport.of(actual).ifPresent(difference -> failWithMessage("%s", difference));
        return this;
    }
}

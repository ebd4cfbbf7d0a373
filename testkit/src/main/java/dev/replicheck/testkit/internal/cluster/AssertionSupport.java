package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.Optional;

/** What the assertions need to know beyond the public interfaces. */
public final class AssertionSupport {
    private AssertionSupport() {}

    /** How the copies of some entity differ, if they do. A failure that quotes it gets the key's story told. */
    public static Optional<String> of(Cluster cluster) {
        return Optional.ofNullable(((LiveCluster) cluster).divergence());
    }

    public static Optional<String> of(Replicas<?> entity) {
        return Optional.ofNullable(LiveReplicas.of(entity).divergence());
    }

    public static String whyNoAuthority(Replicas<?> entity) {
        return LiveReplicas.of(entity).tracked().whyNoWriter();
    }

    public static int epochOf(Replicas<?> entity) {
        return LiveReplicas.of(entity).tracked().newest().version().epoch();
    }
}

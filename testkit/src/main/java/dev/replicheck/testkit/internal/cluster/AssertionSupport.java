package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.Optional;

/** What the assertions need to know beyond the public interfaces. */
public final class AssertionSupport {
    private AssertionSupport() {}

    /** How the copies of some entity differ, if they do. A failure that quotes it gets the key's story told. */
    public static Optional<String> of(Cluster cluster) {
        return Optional.ofNullable(((LiveCluster) cluster).settling.divergence());
    }

    public static Optional<String> of(Replicas<?> entity) {
        LiveReplicas<?> live = LiveReplicas.of(entity);
        return Optional.ofNullable(live.entities.settling.divergence(live.entity.id));
    }

    public static String whyNoAuthority(Replicas<?> entity) {
        return LiveReplicas.of(entity).entity.whyNoWriter();
    }

    public static int epochOf(Replicas<?> entity) {
        return LiveReplicas.of(entity).entity.newest().version().epoch();
    }
}

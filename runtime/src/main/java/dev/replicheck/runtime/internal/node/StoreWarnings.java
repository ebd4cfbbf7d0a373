package dev.replicheck.runtime.internal.node;

import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says that a node's store fails or stalls, without a line for each of the thousands of requests that may notice. */
final class StoreWarnings {
    private static final Logger LOG = LoggerFactory.getLogger(StoreRequest.class);
    private static final long GAP_NANOS = Duration.ofSeconds(10).toNanos();

    private long nextFailureAt;
    private long nextStallAt;

    void failed(NodeLoop loop, String what, Throwable failure) {
        if (loop.now() >= nextFailureAt) {
            nextFailureAt = loop.now() + GAP_NANOS;
            LOG.warn("{} could not {}, and keeps trying: {}", loop.name(), what, failure.toString());
        }
    }

    void stalled(NodeLoop loop, String what, long waitedNanos) {
        if (loop.now() >= nextStallAt) {
            nextStallAt = loop.now() + GAP_NANOS;
            LOG.warn(
                    "{} has waited {} s to {}: {} does not answer",
                    loop.name(),
                    Duration.ofNanos(waitedNanos).toSeconds(),
                    what,
                    loop.environment().store().description());
        }
    }
}

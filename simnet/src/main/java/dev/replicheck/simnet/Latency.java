package dev.replicheck.simnet;

import dev.replicheck.simnet.internal.scheduler.Arguments;
import java.time.Duration;

/**
 * How long a packet takes to cross a link one way. On a calm network every packet takes the minimum.
 *
 * @param min the least that it takes
 * @param max the most that it takes outside the tail; times up to this are equally likely
 * @param tailProbability the share of packets that take longer
 * @param tail the most by which they do; half of them add less than a quarter of it
 */
public record Latency(Duration min, Duration max, double tailProbability, Duration tail) {
    /** Refuses negative times, a maximum below the minimum, and a probability outside 0 to 1. */
    public Latency {
        Arguments.nanos("A latency", min);
        Arguments.nanos("A latency's tail", tail);
        Arguments.probability("A tail's probability", tailProbability);
        if (max.compareTo(min) < 0) {
            throw new IllegalArgumentException("A latency's maximum, " + max + ", is below its minimum, " + min);
        }
    }

    /** Always the same. */
    public static Latency fixed(Duration latency) {
        return between(latency, latency);
    }

    /** With jitter. */
    public static Latency between(Duration min, Duration max) {
        return new Latency(min, max, 0, Duration.ZERO);
    }

    /** This latency with a share of packets that take up to {@code extra} longer. */
    public Latency withTail(double probability, Duration extra) {
        return new Latency(min, max, probability, extra);
    }
}

package dev.replicheck.simnet;

import dev.replicheck.simnet.internal.scheduler.Arguments;
import java.time.Duration;
import java.util.Objects;

/**
 * All that one direction of a link does to packets. Start from a preset in {@link Links}.
 *
 * @param latency how long a packet takes
 * @param loss the chance that a packet is lost. A datagram is then gone; a stream stalls until it is retransmitted
 * @param burstGap the mean time between bursts of loss on a busy link, or zero for no bursts
 * @param burstLength the mean length of a burst, in which every packet is lost
 * @param duplication the chance that a datagram arrives twice
 * @param splitting the share of the time in which each packet of a stream is cut in two, and arrives as two reads
 * @param bytesPerSecond the bandwidth, shared by all that crosses the link; {@link Long#MAX_VALUE} for no limit
 * @param mtu the largest datagram payload that gets through; a larger one is lost without a word
 * @param giveUpAfter how long a stream retransmits in vain before the connection fails
 */
public record LinkProfile(
        Latency latency,
        double loss,
        Duration burstGap,
        Duration burstLength,
        double duplication,
        double splitting,
        long bytesPerSecond,
        int mtu,
        Duration giveUpAfter) {
    /** Refuses values that no link could have. */
    public LinkProfile {
        Objects.requireNonNull(latency, "latency");
        Arguments.probability("Loss", loss);
        Arguments.probability("Duplication", duplication);
        Arguments.probability("Splitting", splitting);
        Arguments.nanos("The gap between bursts", burstGap);
        Arguments.nanos("The length of a burst", burstLength);
        Arguments.nanos("The time to give up", giveUpAfter);
        if (bytesPerSecond < 1) {
            throw new IllegalArgumentException("Bandwidth must be at least 1 byte a second, but was " + bytesPerSecond);
        }
        if (mtu < 1) {
            throw new IllegalArgumentException("The MTU must be at least 1 byte, but was " + mtu);
        }
    }

    /** This profile with another latency. */
    public LinkProfile withLatency(Latency value) {
        return new LinkProfile(
                value, loss, burstGap, burstLength, duplication, splitting, bytesPerSecond, mtu, giveUpAfter);
    }

    /** This profile with another chance of independent loss. */
    public LinkProfile withLoss(double probability) {
        return new LinkProfile(
                latency, probability, burstGap, burstLength, duplication, splitting, bytesPerSecond, mtu, giveUpAfter);
    }

    /** This profile with bursts of loss that come every {@code gap} and last for {@code length}, on average. */
    public LinkProfile withBursts(Duration gap, Duration length) {
        return new LinkProfile(latency, loss, gap, length, duplication, splitting, bytesPerSecond, mtu, giveUpAfter);
    }

    /** This profile with another chance of duplicate datagrams. */
    public LinkProfile withDuplication(double probability) {
        return new LinkProfile(
                latency, loss, burstGap, burstLength, probability, splitting, bytesPerSecond, mtu, giveUpAfter);
    }

    /** This profile with another chance of split reads. */
    public LinkProfile withSplitting(double probability) {
        return new LinkProfile(
                latency, loss, burstGap, burstLength, duplication, probability, bytesPerSecond, mtu, giveUpAfter);
    }

    /** This profile with another bandwidth, in bytes a second. */
    public LinkProfile withBandwidth(long value) {
        return new LinkProfile(latency, loss, burstGap, burstLength, duplication, splitting, value, mtu, giveUpAfter);
    }

    /** This profile with another limit on datagram payloads. */
    public LinkProfile withMtu(int bytes) {
        return new LinkProfile(
                latency, loss, burstGap, burstLength, duplication, splitting, bytesPerSecond, bytes, giveUpAfter);
    }

    /** This profile with another limit on how long a stream retransmits. */
    public LinkProfile withGiveUpAfter(Duration limit) {
        return new LinkProfile(
                latency, loss, burstGap, burstLength, duplication, splitting, bytesPerSecond, mtu, limit);
    }
}

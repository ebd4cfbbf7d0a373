package dev.replicheck.simnet;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;

/** Preset link profiles. Latencies are one way. */
public final class Links {
    private static final long MEGABIT = 125_000;

    // Linux gives up on a connection after about 15 minutes.
    private static final LinkProfile PERFECT = new LinkProfile(
            Latency.fixed(ofNanos(100_000)), 0, ZERO, ZERO, 0, 0, Long.MAX_VALUE, 65_507, ofMinutes(15));

    private static final LinkProfile LAN = PERFECT.withLatency(
                    Latency.between(ofNanos(200_000), ofNanos(600_000)).withTail(0.001, ofMillis(10)))
            .withSplitting(0.01)
            .withBandwidth(1_000 * MEGABIT);

    private static final LinkProfile WIFI = PERFECT.withLatency(
                    Latency.between(ofMillis(10), ofMillis(25)).withTail(0.01, ofMillis(150)))
            .withLoss(0.005)
            .withBursts(ofSeconds(60), ofMillis(100))
            .withDuplication(0.001)
            .withSplitting(0.02)
            .withBandwidth(50 * MEGABIT)
            .withMtu(1_472);

    private static final LinkProfile MOBILE = PERFECT.withLatency(
                    Latency.between(ofMillis(35), ofMillis(75)).withTail(0.01, ofMillis(400)))
            .withLoss(0.01)
            .withBursts(ofSeconds(30), ofMillis(250))
            .withDuplication(0.005)
            .withSplitting(0.05)
            .withBandwidth(10 * MEGABIT)
            .withMtu(1_400)
            .withGiveUpAfter(ofSeconds(30));

    private static final LinkProfile HOSTILE = PERFECT.withLatency(
                    Latency.between(ofMillis(50), ofMillis(150)).withTail(0.02, ofMillis(800)))
            .withLoss(0.05)
            .withBursts(ofSeconds(10), ofMillis(400))
            .withDuplication(0.05)
            .withSplitting(0.25)
            .withBandwidth(2 * MEGABIT)
            .withMtu(1_200)
            .withGiveUpAfter(ofSeconds(10));

    private Links() {}

    /** A constant 0.1 ms and nothing else. Links start like this. */
    public static LinkProfile perfect() {
        return PERFECT;
    }

    /** Inside a data centre: under a millisecond, and no loss. */
    public static LinkProfile lan() {
        return LAN;
    }

    /** A player at home: 10 to 25 ms, and 0.5% loss. */
    public static LinkProfile wifi() {
        return WIFI;
    }

    /** A player on a phone: 35 to 75 ms, 1% loss, and short outages. */
    public static LinkProfile mobile() {
        return MOBILE;
    }

    /** About the worst on which a game still works: 50 to 150 ms, 5% loss, and frequent outages. */
    public static LinkProfile hostile() {
        return HOSTILE;
    }
}

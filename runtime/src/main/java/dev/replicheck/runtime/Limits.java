package dev.replicheck.runtime;

import java.time.Duration;

/**
 * A gateway's limits on connections, handshakes and traffic. It is immutable: each method returns a changed copy. Give it
 * to {@link Game.Builder#limits}.
 */
public final class Limits {
    private static final Duration LONGEST_HANDSHAKE = Duration.ofMinutes(5);
    private static final Limits DEFAULTS = new Limits(20_000, 4096, 16 << 20, Duration.ofSeconds(10), 1000, 1 << 20);

    private final int connections;
    private final int handshakes;
    private final int handshakeBytes;
    private final Duration handshakeTime;
    private final int callsPerSecond;
    private final int bytesPerSecond;

    private Limits(
            int connections,
            int handshakes,
            int handshakeBytes,
            Duration handshakeTime,
            int callsPerSecond,
            int bytesPerSecond) {
        this.connections = atLeast(1, connections, "connections");
        this.handshakes = atLeast(1, handshakes, "handshakes");
        this.handshakeBytes = atLeast(1 << 16, handshakeBytes, "bytes in handshakes");
        this.handshakeTime = handshakeTime;
        this.callsPerSecond = atLeast(1, callsPerSecond, "calls per second");
        this.bytesPerSecond = atLeast(1 << 14, bytesPerSecond, "bytes per second");
        if (handshakeTime.compareTo(Duration.ofSeconds(1)) < 0 || handshakeTime.compareTo(LONGEST_HANDSHAKE) > 0) {
            throw new IllegalArgumentException("A handshake may take from 1 s to 5 min, not " + handshakeTime);
        }
    }

    /** Returns the limits of a game that sets none. */
    public static Limits defaults() {
        return DEFAULTS;
    }

    /** Sets how many clients a gateway serves at once, by default 20,000. More are told that it is full, and try again. */
    public Limits withConnections(int most) {
        return new Limits(most, handshakes, handshakeBytes, handshakeTime, callsPerSecond, bytesPerSecond);
    }

    /**
     * Sets how many connections may be waiting to be admitted, by default 4,096. One more closes the oldest from the
     * address that has the most.
     */
    public Limits withHandshakes(int most) {
        return new Limits(connections, most, handshakeBytes, handshakeTime, callsPerSecond, bytesPerSecond);
    }

    /** Sets how many bytes all connections not yet admitted may have sent, by default 16 MiB. More closes the one that sent most. */
    public Limits withHandshakeBytes(int most) {
        return new Limits(connections, handshakes, most, handshakeTime, callsPerSecond, bytesPerSecond);
    }

    /**
     * Sets how long a connection may wait to be admitted, its login check included, by default 10 s. It is rounded up to
     * whole seconds, and each 4 KiB of a hello add one.
     */
    public Limits withHandshakeTime(Duration longest) {
        return new Limits(connections, handshakes, handshakeBytes, longest, callsPerSecond, bytesPerSecond);
    }

    /**
     * Sets how many calls of a client's go on to workers, by default 1,000 a second, of which two seconds' worth can come
     * at once. Beyond that, reliable calls wait at the client and unreliable ones are lost.
     */
    public Limits withCallsPerSecond(int most) {
        return new Limits(connections, handshakes, handshakeBytes, handshakeTime, most, bytesPerSecond);
    }

    /**
     * Sets how fast a gateway reads from a client, by default 1 MiB a second, of which two seconds' worth can come at once.
     * A message counts as at least 128 bytes.
     */
    public Limits withBytesPerSecond(int most) {
        return new Limits(connections, handshakes, handshakeBytes, handshakeTime, callsPerSecond, most);
    }

    /** Returns what {@link #withConnections} set. */
    public int connections() {
        return connections;
    }

    /** Returns what {@link #withHandshakes} set. */
    public int handshakes() {
        return handshakes;
    }

    /** Returns what {@link #withHandshakeBytes} set. */
    public int handshakeBytes() {
        return handshakeBytes;
    }

    /** Returns what {@link #withHandshakeTime} set. */
    public Duration handshakeTime() {
        return handshakeTime;
    }

    /** Returns what {@link #withCallsPerSecond} set. */
    public int callsPerSecond() {
        return callsPerSecond;
    }

    /** Returns what {@link #withBytesPerSecond} set. */
    public int bytesPerSecond() {
        return bytesPerSecond;
    }

    private static int atLeast(int least, int limit, String what) {
        if (limit < least) {
            throw new IllegalArgumentException("The limit on " + what + " must be " + least + " or more, not " + limit);
        }
        return limit;
    }
}

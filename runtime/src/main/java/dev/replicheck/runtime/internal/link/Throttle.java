package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.internal.node.Alarm;
import dev.replicheck.runtime.internal.node.ByteStream;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.probe.Moments;
import java.time.Duration;

/** Stops reading from a peer that sends too much, so that its flood waits in its own buffers and is never decoded here. */
final class Throttle {
    // Decoding costs time for each message, however short.
    private static final int LEAST_COST_BYTES = 128;
    private static final long SHORTEST_PAUSE_NANOS = Duration.ofMillis(10).toNanos();

    private final NodeLoop loop;
    private final ByteStream stream;
    private final String peer;
    private final TokenBucket bytes;
    private final Alarm pause;

    Throttle(NodeLoop loop, ByteStream stream, String peer, int bytesPerSecond) {
        this.loop = loop;
        this.stream = stream;
        this.peer = peer;
        bytes = new TokenBucket(loop, bytesPerSecond);
        pause = new Alarm(loop, this::resume);
    }

    boolean isPaused() {
        return pause.isSet();
    }

    void charge(int messageBytes) {
        long debtNanos = bytes.spend(Math.max(LEAST_COST_BYTES, messageBytes));
        if (debtNanos > 0 && !isPaused()) {
            pause.set(Math.max(SHORTEST_PAUSE_NANOS, debtNanos));
            stream.setReading(false);
            loop.probe().moment(Moments.THROTTLE, peer);
        }
    }

    void close() {
        pause.cancel();
    }

    // The rest of the read that began the pause has added to the debt.
    private void resume() {
        long debtNanos = bytes.spend(0);
        if (debtNanos > 0) {
            pause.set(Math.max(SHORTEST_PAUSE_NANOS, debtNanos));
        } else {
            stream.setReading(true);
        }
    }
}

package dev.replicheck.simnet.internal.socket;

import dev.replicheck.simnet.internal.scheduler.Event;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import java.net.SocketException;
import java.util.concurrent.TimeUnit;

/** {@code SO_KEEPALIVE}: probes a connection that has been silent. A probe that would be answered is not sent. */
public final class KeepAlive extends Event {
    /** After how long a silence to probe, how often, and how many probes may go unanswered. */
    public record Timing(int idleSeconds, int intervalSeconds, int probes) {
        /** Linux's. */
        public static final Timing DEFAULT = new Timing(7_200, 75, 9);
    }

    final Timing timing;

    private final StreamSocket socket;
    private long lastHeard;
    private int unanswered;

    KeepAlive(StreamSocket socket, Timing timing) {
        super(socket.host.scheduler(), socket.host, false);
        this.socket = socket;
        this.timing = timing;
        heard();
        scheduleAt(silentFrom());
    }

    void heard() {
        lastHeard = scheduler.now();
        unanswered = 0;
    }

    private long silentFrom() {
        return Scheduler.plus(lastHeard, TimeUnit.SECONDS.toNanos(timing.idleSeconds));
    }

    @Override
    protected void fire() {
        Pipe out = socket.out;
        // While packets are under way, it is for their retransmission to give up.
        if (scheduler.now() >= silentFrom() && socket.isConnected() && out.isEmpty()) {
            if (unanswered == timing.probes) {
                socket.fail(new SocketException("Connection timed out"), "timed out");
                return;
            } else if (out.link.isCut()
                    || out.link.isHeld()
                    || !out.link.receiver.isUp()
                    || !out.carriesAcknowledgements()) {
                unanswered++;
            } else if (socket.peer().isForgotten()) {
                socket.probe();
            } else {
                heard();
            }
        }
        long nextProbe = Scheduler.plus(scheduler.now(), TimeUnit.SECONDS.toNanos(timing.intervalSeconds));
        scheduleAt(scheduler.now() < silentFrom() ? silentFrom() : nextProbe);
    }

    @Override
    protected String label() {
        return "probing a silent connection";
    }
}

package dev.replicheck.simnet.internal.socket;

import dev.replicheck.simnet.internal.scheduler.Event;
import dev.replicheck.simnet.internal.scheduler.Scheduler;

/**
 * What a sender knows of how far its peer has read. Acknowledgements are worked out when needed, and become events
 * only while the sender is waiting for one.
 */
final class FlowControl extends Event {
    private final Pipe pipe;
    private long acknowledged;
    private long underWay;
    private long underWayUntil;
    private long lastReadAt;
    private boolean waiting;

    FlowControl(Pipe pipe) {
        super(pipe.link.sender.scheduler(), pipe.link.sender, false);
        this.pipe = pipe;
    }

    /** How many of the wanted bytes fit. If not all, the sender is signalled when more do. */
    int admit(int wanted) {
        if (room() >= wanted) {
            return wanted;
        }
        update(scheduler.now());
        int room = (int) Math.max(0, Math.min(wanted, room()));
        if (room < wanted) {
            waiting = true;
            if (underWay > acknowledged && pipe.carriesAcknowledgements()) {
                scheduleBy(underWayUntil);
            }
            probe();
        }
        return room;
    }

    /** As TCP probes a closed window: otherwise a sender that waits would never learn that its peer has gone. */
    void probe() {
        if (waiting && pipe.receiver.isForgotten() && pipe.sender.isConnected() && pipe.isEmpty()) {
            pipe.send(Pipe.Segment.Kind.DATA);
        }
    }

    long room() {
        long capacity = (long) pipe.sender.sendBufferSize + pipe.receiver.receiveBufferSize;
        return capacity - (pipe.buffer.written - acknowledged);
    }

    void peerRead() {
        lastReadAt = scheduler.now();
        if (waiting) {
            resume();
        } else {
            update(lastReadAt);
        }
    }

    void resume() {
        update(scheduler.now());
        if (waiting && pipe.carriesAcknowledgements()) {
            if (room() > 0) {
                scheduleBy(scheduler.now());
            } else if (underWay > acknowledged) {
                scheduleBy(underWayUntil);
            }
        }
    }

    private void update(long now) {
        while (now >= underWayUntil && acknowledged < pipe.buffer.read && pipe.carriesAcknowledgements()) {
            acknowledged = underWay;
            underWay = pipe.buffer.read;
            if (underWay > acknowledged) {
                underWayUntil = Scheduler.plus(lastReadAt, pipe.back.conditions().minLatency);
            }
        }
    }

    @Override
    protected void fire() {
        update(scheduler.now());
        if (room() > 0) {
            waiting = false;
            pipe.sender.signal();
        } else {
            resume();
        }
    }

    @Override
    protected String label() {
        return "writing to " + pipe.link.receiver.name();
    }
}

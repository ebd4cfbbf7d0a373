package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.internal.wire.LinkMessage.Ping;
import dev.replicheck.runtime.internal.wire.LinkMessage.Receipt;
import dev.replicheck.runtime.internal.wire.Wire;

/**
 * Shows that one end of a connection lives, and drops the other when it stays silent, or stops reading, or is not admitted
 * in time. None of those limits depends on how long a frame takes: any byte breaks a silence, and a reader sends receipts
 * as it goes. They count beats rather than time, so that a node that was paused first reads what has arrived.
 */
final class Heartbeat {
    static final byte[] PING = Wire.frame(new Ping());

    private static final int MAX_SILENT_BEATS = 4;
    private static final int MAX_SILENT_BEATS_ON_A_FULL_LINK = 12;
    private static final int MAX_UNREAD_BEATS = 30;
    private static final int HANDSHAKE_BYTES_PER_BEAT = 4 << 10;
    private static final int BYTES_WORTH_A_RECEIPT = 512;
    private static final int BUSY_BYTES_PER_BEAT = 8 << 10;

    private final Connections connections;
    private final Peer peer;
    private final Inflow inflow;
    private final Outflow outflow;
    private long readAtLastReceipt;
    private long readAtLastBeat;
    private long writtenAtLastBeat;
    private int silentBeats;
    private int unreadBeats;
    private int handshakeBeats;
    private boolean busyReceiving;

    Heartbeat(Connections connections, Peer peer, Inflow inflow, Outflow outflow) {
        this.connections = connections;
        this.peer = peer;
        this.inflow = inflow;
        this.outflow = outflow;
    }

    boolean isBusyReceiving() {
        return busyReceiving;
    }

    /** Hears that the other end has read some more. */
    void onProgress() {
        unreadBeats = 0;
    }

    void beat() {
        long read = inflow.bytesRead();
        busyReceiving = read - readAtLastBeat >= BUSY_BYTES_PER_BEAT;
        readAtLastBeat = read;
        unreadBeats = outflow.hasRoom() ? 0 : unreadBeats + 1;
        silentBeats = inflow.takeHeard() ? 1 : silentBeats + 1;
        if (peer.isThrottled()) {
            silentBeats = 0;
        }
        if (silentBeats > MAX_SILENT_BEATS && !mayBeHeldUp()) {
            peer.drop("it is silent");
        } else if (!peer.isAdmitted() && ++handshakeBeats > handshakeBeatsAllowed()) {
            peer.onOverdue();
        } else if (unreadBeats > MAX_UNREAD_BEATS) {
            peer.drop("it does not read");
        } else {
            showLife();
        }
    }

    /** Says how far the stream has been read, and whether datagrams have come. */
    void sendReceipt(boolean heardDatagrams) {
        readAtLastReceipt = inflow.bytesRead();
        peer.send(new Receipt(readAtLastReceipt, heardDatagrams));
    }

    private void showLife() {
        DatagramPath datagrams = peer.datagrams();
        boolean heardDatagrams = datagrams != null && datagrams.takeHeard();
        if (heardDatagrams || (peer.isAdmitted() && readAtLastBeat - readAtLastReceipt >= BYTES_WORTH_A_RECEIPT)) {
            sendReceipt(heardDatagrams);
        } else if (outflow.written() == writtenAtLastBeat && peer.isWritable()) {
            outflow.write(PING, true);
        }
        writtenAtLastBeat = outflow.written();
        if (datagrams != null) {
            datagrams.beat();
        }
    }

    // Two workers have two connections on one link, and the heartbeats of one can queue behind the states of the other.
    private boolean mayBeHeldUp() {
        return silentBeats <= MAX_SILENT_BEATS_ON_A_FULL_LINK
                && peer.isTrusted()
                && connections.isBusyReceivingFrom(peer.name());
    }

    // The dialler waits a little longer, to hear the other end's reason.
    private long handshakeBeatsAllowed() {
        long nanos = connections.limits.handshakeTime().toNanos();
        long helloBytes = Math.min(peer.isDialled() ? outflow.written() : readAtLastBeat, Inflow.UNTRUSTED_LIMIT_BYTES);
        return (nanos + Connections.BEAT_NANOS - 1) / Connections.BEAT_NANOS
                + helloBytes / HANDSHAKE_BYTES_PER_BEAT
                + (peer.isDialled() ? 2 : 0);
    }
}

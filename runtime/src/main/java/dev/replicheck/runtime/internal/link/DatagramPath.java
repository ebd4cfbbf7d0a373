package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.node.DatagramSeal;
import dev.replicheck.runtime.internal.node.Sockets;
import dev.replicheck.runtime.internal.wire.Wire;
import java.net.InetSocketAddress;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The datagrams of one connection. It drops forgeries, duplicates, and those more than 64 behind the newest.
 *
 * <p>Each direction is judged apart. A receiver says in its next receipt, on the stream, that datagrams have come. A sender
 * uses them only from the first such word, and until it has gone without one for three beats. Meanwhile it sends pings.
 */
final class DatagramPath {
    private static final int MAX_BYTES = 1400;
    private static final int MAX_HEADER_BYTES = Long.BYTES + 10;
    private static final int BEATS_BETWEEN_KEEP_ALIVES = 5;
    // A receipt takes up to a beat, so one beat without it means nothing.
    private static final int UNANSWERED_BEFORE_PINGING = 2;
    private static final int UNANSWERED_BEFORE_GIVING_UP = 4;

    private final Sockets sockets;
    private final Peer peer;
    private final @Nullable DatagramSeal seal;
    private final boolean dialled;
    private @Nullable InetSocketAddress remote;
    private long sent;
    private long newest;
    private long seenBehindNewest = 1;
    private int idleBeats;
    private int unansweredBeats;
    private boolean awaitsAnswer;
    private boolean getsThrough;
    private boolean heard;

    /** Creates a path. The end that accepted has no {@code remote}: it learns that from the datagrams that it gets. */
    DatagramPath(Sockets sockets, Peer peer, @Nullable DatagramSeal seal, @Nullable InetSocketAddress remote) {
        this.sockets = sockets;
        this.peer = peer;
        this.seal = seal;
        this.remote = remote;
        dialled = remote != null;
    }

    /** Returns false if the frame cannot go as a datagram: they are not known to get through, or it is too large. */
    boolean send(byte[] frame) {
        boolean fits = frame.length - Wire.LENGTH_BYTES + MAX_HEADER_BYTES + DatagramSeal.OVERHEAD_BYTES <= MAX_BYTES;
        if (getsThrough && fits) {
            transmit(frame);
        }
        return getsThrough && fits;
    }

    void ping() {
        transmit(Heartbeat.PING);
    }

    /** Hears that the peer has had datagrams lately. */
    void onAnswered() {
        getsThrough = true;
        awaitsAnswer = false;
        unansweredBeats = 0;
    }

    /** Returns whether a datagram has come since this was last asked. */
    boolean takeHeard() {
        boolean answer = heard;
        heard = false;
        return answer;
    }

    void beat() {
        if (awaitsAnswer) {
            unansweredBeats = Math.min(unansweredBeats + 1, UNANSWERED_BEFORE_GIVING_UP);
            getsThrough &= unansweredBeats < UNANSWERED_BEFORE_GIVING_UP;
        }
        // The dialler's pings also keep the way through a NAT open.
        if (!getsThrough
                || unansweredBeats >= UNANSWERED_BEFORE_PINGING
                || (dialled && ++idleBeats >= BEATS_BETWEEN_KEEP_ALIVES)) {
            ping();
        }
    }

    /** Takes a datagram from after its key. */
    void receive(ByteReader in, InetSocketAddress sender) {
        if (peer.isThrottled()) {
            return;
        }
        long number;
        try {
            number = in.readVarLong();
        } catch (MalformedDataException e) {
            return;
        }
        // Nothing may change before the seal has been checked, since anyone on the way can read the key.
        ByteReader body = isFresh(number) ? unseal(number, in) : null;
        if (body == null) {
            return;
        }
        int length = body.remaining();
        boolean isFirst = newest == 0;
        if (!dialled && number > newest) {
            remote = sender;
        }
        markSeen(number);
        heard = !isFirst;
        if (isFirst) {
            peer.confirmDatagrams();
            if (!dialled) {
                ping();
            }
        }
        try {
            peer.receive(Wire.read(body), length, true);
        } catch (MalformedDataException e) {
            peer.reject("In a datagram: " + e.getMessage());
        }
    }

    private void transmit(byte[] frame) {
        if (remote == null) {
            return;
        }
        ByteWriter out = new ByteWriter();
        out.writeLong(peer.key());
        out.writeVarLong(++sent);
        byte[] body = Arrays.copyOfRange(frame, Wire.LENGTH_BYTES, frame.length);
        out.writeRaw(seal == null ? body : seal.seal(sent, body));
        sockets.sendDatagram(out.toByteArray(), remote);
        awaitsAnswer = true;
        idleBeats = 0;
    }

    private @Nullable ByteReader unseal(long number, ByteReader sealed) {
        if (seal == null) {
            return sealed;
        }
        byte[] body = seal.open(number, sealed.readRaw(sealed.remaining()));
        return body == null ? null : new ByteReader(body);
    }

    private boolean isFresh(long number) {
        return number > newest
                || (number > 0 && newest - number < Long.SIZE && (seenBehindNewest & 1L << (newest - number)) == 0);
    }

    private void markSeen(long number) {
        if (number > newest) {
            seenBehindNewest = number - newest < Long.SIZE ? seenBehindNewest << (number - newest) : 0;
            newest = number;
        }
        seenBehindNewest |= 1L << (newest - number);
    }
}

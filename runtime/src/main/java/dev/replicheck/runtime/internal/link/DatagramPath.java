package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.wire.LinkMessage.Ping;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.Wire;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** The datagrams of one connection. It drops duplicates, and those more than 64 behind the newest. */
final class DatagramPath {
    private static final int BEATS_BETWEEN_PINGS = 5;
    private static final int MAX_BYTES = 1400;

    private final Datagrams channel;
    private final Peer peer;
    private final boolean dialled;
    private @Nullable InetSocketAddress remote;
    private long sent;
    private long newest;
    private long seenBehindNewest = 1;
    private int beats;

    DatagramPath(Datagrams channel, Peer peer, @Nullable InetSocketAddress remote) {
        this.channel = channel;
        this.peer = peer;
        this.remote = remote;
        dialled = remote != null;
    }

    /** Returns false if the message cannot go as a datagram: there is no way to the peer yet, or it is too large. */
    boolean send(Message message) {
        if (remote == null) {
            return false;
        }
        ByteWriter out = new ByteWriter();
        out.writeLong(peer.key());
        out.writeVarLong(++sent);
        Wire.write(message, out);
        return out.size() <= MAX_BYTES && channel.send(out.toByteArray(), remote);
    }

    /** Tells the accepting end where we are, and keeps the way through a NAT open. */
    void beat() {
        if (dialled && beats++ % BEATS_BETWEEN_PINGS == 0) {
            send(new Ping());
        }
    }

    void receive(byte[] datagram, InetSocketAddress sender) {
        try {
            ByteReader in = new ByteReader(datagram);
            long number = in.readVarLong();
            Message message = Wire.read(in);
            if (!dialled && number > newest) {
                remote = sender;
            }
            if (isFresh(number)) {
                peer.receive(message, true);
            }
        } catch (MalformedDataException e) {
            peer.reject("In a datagram: " + e.getMessage());
        }
    }

    private boolean isFresh(long number) {
        if (number > newest) {
            seenBehindNewest = number - newest < Long.SIZE ? seenBehindNewest << (number - newest) | 1 : 1;
            newest = number;
            return true;
        }
        long bit = number > 0 && newest - number < Long.SIZE ? 1L << (newest - number) : 0;
        boolean fresh = bit != 0 && (seenBehindNewest & bit) == 0;
        seenBehindNewest |= bit;
        return fresh;
    }
}

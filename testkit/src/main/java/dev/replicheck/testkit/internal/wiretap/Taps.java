package dev.replicheck.testkit.internal.wiretap;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.Pieces;
import dev.replicheck.runtime.internal.wire.StateMessage.Piece;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.testkit.cluster.Wiretap;
import dev.replicheck.testkit.internal.network.HostStream;
import dev.replicheck.testkit.internal.watch.Frames;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what nodes write to their sockets. Until a test asks for a tap, no stream has anything of this on it. */
public final class Taps {
    /** The kind of a frame that is no message of this protocol. */
    private static final String UNDECODABLE = "Undecodable";

    /** One message on its way, with its framing. The last piece of a snapshot stands for it, and has all its bytes. */
    record Frame(
            String from,
            String to,
            boolean datagram,
            String kind,
            @Nullable EntityId entity,
            int size,
            byte[] bytes) {}

    private final List<List<Frame>> logs = new ArrayList<>();

    /** A new tap. The first one has {@code attachAll} attach the streams that are open already. */
    public Wiretap open(Runnable attachAll) {
        List<Frame> log = new ArrayList<>();
        logs.add(log);
        if (logs.size() == 1) {
            attachAll.run();
        }
        return new TapView(log, frame -> true);
    }

    public void attach(String node, HostStream stream) {
        if (!logs.isEmpty()) {
            stream.add(new StreamTap(node, stream.remoteAddress()));
        }
    }

    public void sentDatagram(String node, byte[] datagram, InetSocketAddress to) {
        if (!logs.isEmpty()) {
            new StreamTap(node, to).keep(datagram, true);
        }
    }

    /** Reads what one node sends to one address. */
    private final class StreamTap implements HostStream.Tap {
        private final String from;
        private final InetSocketAddress to;
        // Null until a first piece comes, since the tap may have come in the middle of a frame.
        private @Nullable Pieces pieces;

        StreamTap(String from, InetSocketAddress to) {
            this.from = from;
            this.to = to;
        }

        @Override
        public byte[] onWrite(byte[] written) {
            keep(written, false);
            return written;
        }

        private void keep(byte[] written, boolean datagram) {
            Frames.read(written, datagram, (bytes, message) -> {
                if (message == null || !Wire.isHeartbeat(message)) {
                    byte[] whole = message instanceof Piece piece ? join(piece) : null;
                    byte[] content = whole == null ? bytes : whole;
                    Message counted = whole == null ? message : Pieces.read(whole);
                    String kind =
                            counted == null ? UNDECODABLE : counted.getClass().getSimpleName();
                    EntityId entity = message == null ? null : WireDescriber.entityOf(message);
                    Frame frame = new Frame(from, to.getHostString(), datagram, kind, entity, bytes.length, content);
                    logs.forEach(log -> log.add(frame));
                }
            });
        }

        private byte @Nullable [] join(Piece piece) {
            pieces = piece.offset() == 0 ? new Pieces() : pieces;
            return pieces == null ? null : pieces.add(piece);
        }
    }
}

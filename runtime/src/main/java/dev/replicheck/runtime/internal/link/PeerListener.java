package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.CallMessage.Notice;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.StateMessage.Sample;

/** The protocol on one connection. Throwing {@link MalformedDataException} rejects the peer. */
public interface PeerListener {
    void onMessage(Message message);

    /** Hears a message that came as a datagram. */
    default void onDatagram(Message message) {
        if (!(message instanceof Sample || message instanceof Notice)
                && !(message instanceof Call call && call.number() == 0)) {
            throw Peer.unexpected(message);
        }
        onMessage(message);
    }

    /** Runs once, whichever end closed. */
    default void onClosed() {}

    default void onWritable() {}

    /** Hears that the handshake has taken too long. The connection is closed next, so this is the time to say why. */
    default void onOverdue() {}

    /** Hears that the environment does not trust the other end, as for a bad certificate. The connection is closed next. */
    default void onUntrusted(String reason) {}
}

package dev.replicheck.runtime.internal.gateway;

import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.copies.Outbox;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.link.PeerListener;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.LinkMessage.Goodbye;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.SessionMessage.Presence;
import dev.replicheck.runtime.internal.wire.StateMessage.Want;

/** All that an admitted client may say. The gateway, not the client, says who is calling. */
final class ClientInput implements PeerListener {
    private final Gateway gateway;
    private final Peer peer;
    private final Feed feed;
    private final Caller caller;
    private Presence parting = Presence.DISCONNECTED;

    ClientInput(Gateway gateway, Peer peer, Feed feed, long boot) {
        this.gateway = gateway;
        this.peer = peer;
        this.feed = feed;
        caller = new Caller(feed.player(), true, boot);
    }

    @Override
    public void onMessage(Message message) {
        if (message instanceof Call call) {
            if (call.arguments().length > ValueType.MAX_BYTES || call.number() < 0) {
                throw new MalformedDataException("A call is too large, or has a negative number");
            }
            // A call can cross a despawn, so one to an entity that the client does not hold is no offence.
            if (feed.holds(call.id())) {
                Outbox.sendOn(
                        gateway.upstream.routeTo(call.id()),
                        call.from(caller, feed.generation(), gateway.loop().name(), 0));
            }
        } else if (message instanceof Want want) {
            feed.resync(want.id());
        } else if (message instanceof Goodbye) {
            parting = Presence.LEFT;
            peer.close();
        } else {
            throw Peer.unexpected(message);
        }
    }

    @Override
    public void onWritable() {
        feed.catchUp();
    }

    @Override
    public void onClosed() {
        feed.end();
        gateway.reception.onClosed(feed, parting);
    }
}

package dev.replicheck.runtime.internal.mirror;

import dev.replicheck.runtime.internal.link.Dialer;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.link.Switchboard;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Admitted;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Revoked;
import dev.replicheck.runtime.internal.wire.LinkMessage.Challenge;
import dev.replicheck.runtime.internal.wire.Message;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A worker's or gateway's connection to the coordinator. */
public final class CoordinatorLink implements Dialer.Listener {
    /** The node at this end. */
    public interface Party {
        /** Answers the coordinator's challenge. */
        void introduce(Challenge challenge, Peer peer);

        /** Hears every other message. At {@link Admitted}, it repeats what is still unanswered. */
        void onMessage(Message message);
    }

    private final NodeLoop loop;
    private final Dialer dialer;
    private final Party party;

    public CoordinatorLink(Switchboard switchboard, Address coordinator, Party party) {
        this.loop = switchboard.loop();
        this.party = party;
        dialer = new Dialer(switchboard, "the coordinator", List.of(coordinator), this);
    }

    public void start() {
        dialer.dial();
    }

    /** Sends a message if there is a connection; otherwise it is dropped. */
    public void send(Message message) {
        Peer peer = dialer.admitted();
        if (peer != null) {
            peer.send(message);
        }
    }

    public boolean isConnected() {
        return dialer.admitted() != null;
    }

    public @Nullable String finalRefusal() {
        return dialer.finalRefusal();
    }

    public @Nullable String pendingWork() {
        String refusal = dialer.refusal();
        return isConnected() ? null : "a connection to the coordinator" + (refusal == null ? "" : " (" + refusal + ")");
    }

    @Override
    public void onMessage(Message message) {
        Peer peer = dialer.peer();
        if (message instanceof Challenge challenge) {
            party.introduce(challenge, peer);
            return;
        }
        if (message instanceof Admitted) {
            peer.admit();
        } else if (message instanceof Revoked) {
            peer.close();
        }
        party.onMessage(message);
    }

    @Override
    public void onRefusedForGood(String reason) {
        loop.failed("joining the cluster", new IllegalStateException(reason));
    }
}

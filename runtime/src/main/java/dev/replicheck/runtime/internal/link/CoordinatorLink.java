package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Admitted;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Revoked;
import dev.replicheck.runtime.internal.wire.LinkMessage.Challenge;
import dev.replicheck.runtime.internal.wire.Message;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A worker's or gateway's connection to the coordinator. */
public final class CoordinatorLink implements Dialer.Listener {
    private final NodeLoop loop;
    private final Credentials credentials;
    private final Consumer<Message> receiver;
    private final Dialer dialer;
    private long helloSentAt;

    /** Creates a link. When {@code receiver} hears {@link Admitted}, it repeats what is still unanswered. */
    public CoordinatorLink(
            Connections connections, Address coordinator, Credentials credentials, Consumer<Message> receiver) {
        this.loop = connections.loop();
        this.credentials = credentials;
        this.receiver = receiver;
        dialer = new Dialer(connections, "the coordinator", List.of(coordinator), this);
    }

    public void start() {
        dialer.dial();
    }

    /** Sends a message if there is a connection; otherwise it is dropped. */
    public void send(Message message) {
        dialer.send(message);
    }

    /** Returns when this node last introduced itself, on its own clock. */
    public long helloSentAt() {
        return helloSentAt;
    }

    public @Nullable String finalRefusal() {
        return dialer.finalRefusal();
    }

    public @Nullable String pendingWork() {
        return dialer.pendingWork("the coordinator");
    }

    @Override
    public void onMessage(Message message) {
        Peer peer = dialer.peer();
        if (message instanceof Challenge challenge) {
            helloSentAt = loop.now();
            credentials.answer(challenge, peer);
            return;
        }
        if (message instanceof Admitted) {
            peer.admit();
        } else if (message instanceof Revoked) {
            peer.close();
        }
        receiver.accept(message);
    }

    @Override
    public void onRefusedForGood(String reason) {
        loop.failed("joining the cluster", new IllegalStateException(reason));
    }
}

package dev.replicheck.runtime.internal.link;

import static java.util.Objects.requireNonNullElse;

import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.StoreRequest;
import dev.replicheck.runtime.internal.record.StoreStamp;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Admitted;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Members;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.NameTaken;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.ReadStamp;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Revoked;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.StampRead;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.store.StoredRecord;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A worker's or gateway's connection to the coordinator. */
public final class CoordinatorLink implements Dialer.Listener {
    /** The name of the coordinator's node. */
    public static final String COORDINATOR = "coordinator";

    private static final Logger LOG = LoggerFactory.getLogger(CoordinatorLink.class);

    private final NodeLoop loop;
    private final Credentials credentials;
    private final DialHandshake introduction;
    private final Consumer<Message> receiver;
    private final Dialer dialer;
    private @Nullable StoreRequest<StoredRecord> stampRequest;

    /** Creates a link. When {@code receiver} hears {@link Admitted}, it repeats what is still unanswered. */
    public CoordinatorLink(
            Connections connections, Address coordinator, Credentials credentials, Consumer<Message> receiver) {
        this.loop = connections.loop();
        this.credentials = credentials;
        this.receiver = receiver;
        introduction = new DialHandshake(credentials, COORDINATOR, this);
        dialer = new Dialer(connections, "the coordinator", List.of(coordinator), introduction);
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
        return introduction.helloSentAt();
    }

    public @Nullable String finalRefusal() {
        return dialer.finalRefusal();
    }

    public @Nullable String pendingWork() {
        return dialer.pendingWork("the coordinator");
    }

    @Override
    public void onOpen(Peer peer) {
        peer.letHeartbeatsOvertake();
    }

    @Override
    public void onMessage(Message message) {
        Peer peer = dialer.peer();
        if (message instanceof ReadStamp) {
            readStamp(peer);
            return;
        }
        if (message instanceof Admitted) {
            peer.admit();
        } else if (message instanceof Members members) {
            credentials.onMembers(members);
        } else if (message instanceof Revoked) {
            peer.close();
        } else if (message instanceof NameTaken) {
            LOG.error("{} stops, since another running server has that name", loop.name());
        }
        receiver.accept(message);
    }

    @Override
    public void onClosed() {
        abandonStamp();
    }

    @Override
    public void onRefused(String reason, boolean forGood) {
        if (forGood) {
            loop.failed("joining the cluster", new IllegalStateException(reason));
        }
    }

    /** Shows that this worker shares the coordinator's store. It only reads, since its store may be another's. */
    private void readStamp(Peer coordinator) {
        abandonStamp();
        stampRequest = new StoreRequest<>(
                loop,
                "read the coordinator's stamp",
                store -> store.restore(StoreStamp.ID, 0, 0),
                stored -> coordinator.send(new StampRead(
                        Peer.printable(loop.environment().store().description()),
                        requireNonNullElse(stored.data(), Bytes.NONE))));
        stampRequest.attempt();
    }

    private void abandonStamp() {
        if (stampRequest != null) {
            stampRequest.abandon();
        }
    }
}

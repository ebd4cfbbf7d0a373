package dev.replicheck.runtime.internal.link;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.node.Alarm;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.internal.wire.LinkMessage.Refusal;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.Release;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one connection open, by dialling again whenever it ends. With several addresses it takes them in turn. */
public final class Dialer {
    private static final Logger LOG = LoggerFactory.getLogger(Dialer.class);
    private static final long FIRST_DELAY_NANOS = Duration.ofMillis(50).toNanos();
    private static final long MAX_DELAY_NANOS = Duration.ofMillis(800).toNanos();
    private static final long CONNECT_TIMEOUT_NANOS = Duration.ofSeconds(3).toNanos();

    /** The dialling end's protocol, over all of its connections. */
    public interface Listener extends PeerListener {
        default void onOpen(Peer peer) {}

        /** Hears why the other end closes a connection. If it will never accept this node, dialling has stopped. */
        default void onRefused(String reason, boolean forGood) {}
    }

    private final Connections connections;
    private final NodeLoop loop;
    private final String target;
    private final List<Address> addresses;
    private final Listener listener;
    private final Alarm redial;
    private @Nullable Connection connecting;
    private @Nullable Peer peer;
    private @Nullable String refusal;
    private long attempt;
    private long delayNanos = FIRST_DELAY_NANOS;
    private boolean wasEverAdmitted;
    private int untrustedInARow;
    private boolean stopped;
    private boolean isRefusedForGood;

    public Dialer(Connections connections, String target, List<Address> addresses, Listener listener) {
        this.connections = connections;
        this.loop = connections.loop();
        this.target = target;
        this.addresses = List.copyOf(addresses);
        this.listener = listener;
        redial = new Alarm(loop, this::dial);
    }

    public void dial() {
        if (attempt > 0) {
            loop.probe().moment(Moments.RECONNECT, loop.name());
        }
        attempt++;
        connecting = new Connection();
        redial.set(CONNECT_TIMEOUT_NANOS);
        connections.connect(address(), connecting::onOpen, connecting::onFailed);
    }

    /** Returns the address that was dialled last. */
    public Address address() {
        return addresses.get((int) ((attempt - 1) % addresses.size()));
    }

    /** Returns the connection, once its handshake has ended. */
    public @Nullable Peer admitted() {
        return peer != null && peer.isAdmitted() ? peer : null;
    }

    /** Sends a message if the handshake has ended; otherwise it is dropped. */
    public void send(Message message) {
        if (peer != null && peer.isAdmitted()) {
            peer.send(message);
        }
    }

    /** Returns the connection, from the moment that it opens. */
    public Peer peer() {
        return requireNonNull(peer);
    }

    /** Returns why the last attempt was refused, until one succeeds. */
    public @Nullable String refusal() {
        return admitted() == null ? refusal : null;
    }

    /** Says that there is no connection to {@code whom} and why, or returns null if there is one. */
    public @Nullable String pendingWork(String whom) {
        return admitted() != null ? null : "a connection to " + whom + (refusal == null ? "" : " (" + refusal + ")");
    }

    /** Returns the refusal that ended the dialling, if one did. */
    public @Nullable String finalRefusal() {
        return isRefusedForGood ? refusal : null;
    }

    public boolean isStopped() {
        return stopped;
    }

    /** Closes the open connection, and gives up if its address is the only one and has never worked. */
    public void onWrongAddress(String reason) {
        refused(peer(), reason, !wasEverAdmitted && addresses.size() == 1);
    }

    /** Stops because the other end has said so. */
    public void stopFor(String reason) {
        refusal = reason;
        isRefusedForGood = true;
        stop();
    }

    public void stop() {
        stopped = true;
        connecting = null;
        redial.cancel();
        if (peer != null) {
            peer.close();
        }
    }

    private void refused(Peer by, String reason, boolean forGood) {
        if (forGood) {
            LOG.error("{} was refused by {}: {}", loop.name(), target, reason);
            refusal = reason;
            isRefusedForGood = true;
            stopped = true;
        } else if (!reason.equals(refusal)) {
            LOG.info("{} was turned away by {}: {}", loop.name(), target, reason);
            refusal = reason;
        }
        listener.onRefused(reason, forGood);
        by.close();
    }

    private void dialLater() {
        connecting = null;
        redial.cancel();
        if (!stopped) {
            // The jitter keeps the clients of a restarted gateway from all coming back at once.
            redial.set(delayNanos + Math.floorMod(loop.environment().unguessable(), delayNanos / 2));
            delayNanos = Math.min(MAX_DELAY_NANOS, delayNanos * 2);
        }
    }

    private final class Connection implements PeerListener {
        @SuppressWarnings("NullAway.Init")
        private Peer own;

        void onOpen(Peer opened) {
            if (connecting != this) {
                opened.close();
                return;
            }
            connecting = null;
            redial.cancel();
            peer = own = opened;
            opened.identify(target, loop.environment().unguessable());
            opened.setListener(this);
            listener.onOpen(opened);
        }

        void onFailed() {
            if (connecting == this) {
                dialLater();
            }
        }

        @Override
        public void onMessage(Message message) {
            untrustedInARow = 0;
            if (!(message instanceof Refusal said)) {
                listener.onMessage(message);
                return;
            }
            // After the handshake a refusal is about one frame, and a new connection may do better. Nor may a stranger
            // at a server's address stop a node that has been in the cluster.
            boolean forGood = said.permanent() && !own.isAdmitted() && (own.isTrusted() || !wasEverAdmitted);
            refused(own, Peer.printable(Release.explain(said.reason())), forGood);
        }

        // From the start it is a mistake in the set-up. Later it is likelier a hotel's portal, which goes away.
        @Override
        public void onUntrusted(String reason) {
            refused(own, reason, !wasEverAdmitted && ++untrustedInARow >= addresses.size());
        }

        @Override
        public void onClosed() {
            peer = null;
            if (own.isAdmitted()) {
                wasEverAdmitted = true;
                delayNanos = FIRST_DELAY_NANOS;
                refusal = isRefusedForGood ? refusal : null;
            }
            dialLater();
            listener.onClosed();
        }

        @Override
        public void onWritable() {
            listener.onWritable();
        }
    }
}

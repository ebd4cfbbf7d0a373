package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.node.ByteStream;
import dev.replicheck.runtime.internal.node.DatagramSeal;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.UntrustedPeerException;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.internal.wire.LinkMessage.DatagramSecret;
import dev.replicheck.runtime.internal.wire.LinkMessage.Ping;
import dev.replicheck.runtime.internal.wire.LinkMessage.Receipt;
import dev.replicheck.runtime.internal.wire.LinkMessage.Refusal;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.NameRule;
import dev.replicheck.runtime.internal.wire.Wire;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection, in messages. */
public final class Peer {
    private static final Logger LOG = LoggerFactory.getLogger(Peer.class);
    private static final int MAX_HANDSHAKE_FRAMES = 1000;
    private static final int MAX_REASON_LENGTH = 500;

    private final Connections connections;
    private final NodeLoop loop;
    private final ByteStream stream;
    private final Inflow inflow;
    private final Outflow outflow;
    private final Heartbeat heartbeat;
    private final boolean dialled;
    private PeerListener listener = message -> {};
    private String name = "a peer that has not said who it is";
    private @Nullable DatagramPath datagrams;
    private byte @Nullable [] datagramSecret;
    private @Nullable Throttle throttle;
    private long key;
    private long unread;
    private int handshakeFrames;
    private boolean identified;
    private boolean trusted;
    private boolean admitted;
    private boolean closed;

    Peer(Connections connections, ByteStream stream, boolean dialled) {
        this.connections = connections;
        this.loop = connections.loop();
        this.stream = stream;
        this.dialled = dialled;
        inflow = new Inflow(loop, connections.flusher, this);
        outflow = new Outflow(loop, connections.flusher, stream);
        heartbeat = new Heartbeat(connections, this, inflow, outflow);
        stream.setListener(inflow);
    }

    /** Returns the exception for a message that this peer has no business sending. */
    public static MalformedDataException unexpected(Message message) {
        return new MalformedDataException(
                "It may not send " + message.getClass().getSimpleName() + " here");
    }

    public void setListener(PeerListener protocol) {
        listener = protocol;
    }

    /** Names the peer for logs, and sets the key that both ends know the connection by. */
    public void identify(String peerName, long connectionKey) {
        name = peerName;
        key = connectionKey;
        identified = true;
    }

    public long key() {
        return key;
    }

    /** Returns the other end's IP address, or in a simulation its host. */
    public String address() {
        return stream.remoteAddress().getHostString();
    }

    /** Takes frames as large as a server's from now on. */
    public void trust() {
        trusted = true;
    }

    /** Reads no faster than the limits let a client send. */
    public void throttle() {
        throttle = new Throttle(loop, stream, name, connections.limits.bytesPerSecond());
    }

    /** Lets a lease's renewals pass whatever else is waiting to be sent. */
    public void letHeartbeatsOvertake() {
        outflow.letHeartbeatsOvertake();
    }

    /** Ends the handshake. */
    public void admit() {
        admitted = true;
        connections.handshakes.remove(this);
    }

    public boolean isAdmitted() {
        return admitted;
    }

    /**
     * Lets datagrams pass. The end that accepted calls this first, and with no address, before it welcomes the other. The
     * dialler calls it once it knows of something that may be unreliable, and until then neither sends any.
     */
    public void useDatagrams(@Nullable Address remote) {
        if (datagrams != null) {
            return;
        }
        DatagramSeal.Maker seals = loop.environment().datagramSeals();
        if (seals == null) {
            datagrams = connections.datagrams.open(this, null, remote);
            return;
        }
        byte[] secret = dialled ? datagramSecret : newSecret();
        if (secret == null || secret.length != DatagramSeal.SECRET_BYTES) {
            throw new MalformedDataException("It gave no secret for its datagrams");
        }
        datagrams = connections.datagrams.open(this, seals.make(secret, dialled), remote);
        if (!dialled) {
            send(new DatagramSecret(secret));
        }
    }

    public void send(Message message) {
        boolean isHeartbeat = Wire.isHeartbeat(message);
        unread += isHeartbeat ? 0 : 1;
        outflow.write(Wire.frame(message), isHeartbeat);
    }

    /** Sends a frame that was encoded once for many peers. It must not change afterwards. */
    public void sendFrame(byte[] frame) {
        unread++;
        outflow.write(frame, false);
    }

    /** Sends a frame that may be lost. It takes the stream unless datagrams are known to get through. */
    public void sendUnreliably(byte[] frame) {
        if (!closed && (datagrams == null || !datagrams.send(frame)) && isWritable()) {
            sendFrame(frame);
        }
    }

    /** Returns how many bytes have been put on the stream, which is the place of the next frame. */
    public long bytesSent() {
        return outflow.written();
    }

    /** Returns how many of those the peer had read by its last receipt. It sends one each beat, if it has read 512. */
    public long bytesAcknowledged() {
        return outflow.acknowledged();
    }

    /** Returns when {@link #bytesAcknowledged} last rose. */
    public long acknowledgedAt() {
        return outflow.acknowledgedAt();
    }

    /** Returns whether a large frame is still arriving, so that any answer from the peer is stuck behind it. */
    public boolean isInsideLargeFrame() {
        return inflow.isInsideLargeFrame();
    }

    /** Returns whether the peer keeps up, so that it can be sent what could also wait. */
    public boolean isWritable() {
        return !closed && stream.isWritable();
    }

    /** Is {@link #isWritable} for what can be merged while it waits, and so should not wait in a thin line's buffers. */
    public boolean hasRoom() {
        return !closed && outflow.hasRoom();
    }

    /** Returns whether the line has proved thinner than what is offered to it. */
    public boolean isPaced() {
        return outflow.isPaced();
    }

    /** Returns whether so much is queued that only what must be sent should be. */
    public boolean isCongested() {
        return outflow.isCongested();
    }

    /** Tells the peer why, and closes. */
    public void refuse(String reason, boolean permanent) {
        if (permanent && (trusted || connections.mayLog())) {
            LOG.warn("{} refused {}: {}", loop.name(), name, printable(reason));
        }
        send(new Refusal(printable(reason), permanent));
        close();
    }

    /** Closes over a frame that is malformed, oversized or unauthorised. */
    public void reject(String reason) {
        if (!closed) {
            loop.probe().rejected(name, printable(reason));
            refuse(reason, true);
        }
    }

    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        connections.remove(this);
        if (datagrams != null) {
            connections.datagrams.close(this);
        }
        if (throttle != null) {
            throttle.close();
        }
        inflow.stop();
        outflow.close();
        if (!loop.isHalted()) {
            listener.onClosed();
        }
    }

    boolean isClosed() {
        return closed;
    }

    String name() {
        return name;
    }

    boolean isDialled() {
        return dialled;
    }

    @Nullable
    DatagramPath datagrams() {
        return datagrams;
    }

    boolean isIdentified() {
        return identified;
    }

    boolean isTrusted() {
        return trusted;
    }

    boolean isThrottled() {
        return throttle != null && throttle.isPaused();
    }

    boolean isBusyReceivingFrom(String server) {
        return trusted && heartbeat.isBusyReceiving() && name.equals(server);
    }

    /** Returns what both ends of this stream know it by, and the ends of a relayed one would not. */
    byte[] binding() {
        return stream.binding();
    }

    /** Returns the messages sent minus those received, without heartbeats. */
    long unread() {
        return unread;
    }

    void receive(Message message, int bytes, boolean datagram) {
        if (closed) {
            return;
        }
        if (throttle != null) {
            throttle.charge(bytes);
        }
        unread -= datagram || Wire.isHeartbeat(message) ? 0 : 1;
        try {
            if (!admitted && ++handshakeFrames > MAX_HANDSHAKE_FRAMES) {
                throw new MalformedDataException("It says too much before it is admitted");
            } else if (message instanceof Ping) {
                return;
            } else if (datagram) {
                listener.onDatagram(message);
            } else if (message instanceof Receipt receipt) {
                onReceipt(receipt);
            } else if (dialled && trusted && !admitted && message instanceof DatagramSecret given) {
                datagramSecret = given.secret();
            } else {
                listener.onMessage(message);
            }
        } catch (MalformedDataException e) {
            reject(String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            // What follows on this stream may build on this message, so both ends start afresh.
            loop.failed(message.getClass().getSimpleName() + " from " + name, e);
            close();
        }
    }

    void beat() {
        if (!closed) {
            heartbeat.beat();
        }
    }

    /** Tells the other end at once that its datagrams get through. */
    void confirmDatagrams() {
        heartbeat.sendReceipt(true);
    }

    void chargeHandshake() {
        connections.handshakes.charge(this, inflow.bytesRead());
    }

    void onOverdue() {
        listener.onOverdue();
        drop("the handshake did not end");
    }

    void onWritable() {
        if (isWritable()) {
            heartbeat.onProgress();
            outflow.onWritable();
            listener.onWritable();
        }
    }

    /** Hears that no more messages can come, and why unless the other end just closed. */
    void onEnded(@Nullable Throwable cause) {
        if (cause instanceof MalformedDataException) {
            reject(String.valueOf(cause.getMessage()));
        } else if (cause instanceof UntrustedPeerException && !closed) {
            listener.onUntrusted(printable(String.valueOf(cause.getMessage())));
        } else if (cause != null && !(cause instanceof IOException)) {
            loop.failed("reading from " + name, cause);
        }
        close();
    }

    private void onReceipt(Receipt receipt) {
        boolean hadRoom = hasRoom();
        if (outflow.acknowledge(receipt.streamBytes())) {
            heartbeat.onProgress();
        }
        if (!hadRoom && hasRoom()) {
            listener.onWritable();
        }
        if (receipt.datagrams() && datagrams != null) {
            datagrams.onAnswered();
        }
    }

    private byte[] newSecret() {
        ByteWriter secret = new ByteWriter();
        while (secret.size() < DatagramSeal.SECRET_BYTES) {
            secret.writeLong(loop.environment().unguessable());
        }
        return secret.toByteArray();
    }

    void drop(String reason) {
        if (!closed && (admitted || trusted || connections.mayLog())) {
            LOG.info("{} closed its connection to {}: {}", loop.name(), name, reason);
        }
        close();
    }

    /** Returns a reason made fit for logs and frames, since it can quote what a stranger sent. */
    public static String printable(String reason) {
        StringBuilder text = new StringBuilder();
        for (int at = 0, kept = 0; at < reason.length() && kept < MAX_REASON_LENGTH; kept++) {
            int point = reason.codePointAt(at);
            at += Character.charCount(point);
            text.appendCodePoint(NameRule.isAllowed(point) ? point : '?');
        }
        return text.toString();
    }
}

package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.node.DatagramSeal;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.Traffic;
import dev.replicheck.runtime.internal.node.UntrustedPeerException;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.internal.wire.LinkMessage.DatagramSecret;
import dev.replicheck.runtime.internal.wire.LinkMessage.Ping;
import dev.replicheck.runtime.internal.wire.LinkMessage.Receipt;
import dev.replicheck.runtime.internal.wire.LinkMessage.Refusal;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.Wire;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.DecoderException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One connection, in messages. It is closed when it stays silent, or stops reading, or is not admitted in time. None of
 * those limits depends on how long a frame takes: any byte breaks a silence, and a reader sends receipts as it goes.
 */
public final class Peer {
    private static final Logger LOG = LoggerFactory.getLogger(Peer.class);
    // Counted in beats rather than on the clock, so that a node that was paused first reads what has arrived.
    private static final int MAX_SILENT_BEATS = 4;
    private static final int MAX_SILENT_BEATS_ON_A_FULL_LINK = 12;
    private static final int MAX_UNREAD_BEATS = 30;
    private static final int HANDSHAKE_BYTES_PER_BEAT = 4 << 10;
    private static final int MAX_HANDSHAKE_FRAMES = 1000;
    private static final int BYTES_WORTH_A_RECEIPT = 512;
    private static final int BUSY_BYTES_PER_BEAT = 8 << 10;
    private static final int MAX_REASON_LENGTH = 500;

    static final byte[] PING = Wire.frame(new Ping());

    private final Connections connections;
    private final NodeLoop loop;
    private final Channel channel;
    private final FrameDecoder decoder;
    private final Outflow outflow;
    private final boolean dialled;
    private PeerListener listener = message -> {};
    private String name = "a peer that has not said who it is";
    private @Nullable DatagramPath datagrams;
    private byte @Nullable [] datagramSecret;
    private @Nullable Throttle throttle;
    private long key;
    private long unread;
    private long readAtLastReceipt;
    private long readAtLastBeat;
    private int silentBeats;
    private int unreadBeats;
    private int handshakeBeats;
    private int handshakeFrames;
    private boolean identified;
    private boolean trusted;
    private boolean admitted;
    private boolean busyReceiving;
    private boolean spoke;
    private boolean closed;

    Peer(Connections connections, Channel channel, FrameDecoder decoder, boolean dialled) {
        this.connections = connections;
        this.loop = connections.loop();
        this.channel = channel;
        this.decoder = decoder;
        this.dialled = dialled;
        outflow = new Outflow(loop, channel);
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
        return channel.remoteAddress() instanceof InetSocketAddress remote ? remote.getHostString() : "";
    }

    /** Takes frames as large as a server's from now on. */
    public void trust() {
        trusted = true;
        decoder.trust();
    }

    /** Reads no faster than the limits let a client send. */
    public void throttle() {
        throttle = new Throttle(loop, channel, name, connections.limits().bytesPerSecond());
    }

    /** Lets a lease's renewals pass whatever else is waiting to be sent. */
    public void letHeartbeatsOvertake() {
        outflow.letHeartbeatsOvertake();
    }

    /** Ends the handshake. */
    public void admit() {
        admitted = true;
        connections.handshakes().remove(this);
    }

    public boolean isAdmitted() {
        return admitted;
    }

    /** Lets datagrams pass. The end that accepted calls this first, and with no address, before it welcomes the other. */
    public void useDatagrams(@Nullable Address remote) {
        DatagramSeal.Maker seals = loop.environment().datagramSeals();
        if (seals == null) {
            datagrams = connections.datagrams().open(this, null, remote);
            return;
        }
        byte[] secret = dialled ? datagramSecret : newSecret();
        if (secret == null || secret.length != DatagramSeal.SECRET_BYTES) {
            throw new MalformedDataException("It gave no secret for its datagrams");
        }
        datagrams = connections.datagrams().open(this, seals.make(secret, dialled), remote);
        if (!dialled) {
            send(new DatagramSecret(secret));
        }
    }

    public void send(Message message) {
        boolean heartbeat = Wire.isHeartbeat(message);
        unread += heartbeat ? 0 : 1;
        spoke = true;
        outflow.write(Wire.frame(message), heartbeat);
    }

    /** Sends a frame that was encoded once for many peers. */
    public void sendFrame(byte[] frame) {
        unread++;
        spoke = true;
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
        return decoder.isInsideLargeFrame();
    }

    /** Returns whether the peer keeps up, so that it can be sent what could also wait. */
    public boolean isWritable() {
        return !closed && channel.isWritable();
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
            connections.datagrams().close(this);
        }
        if (throttle != null) {
            throttle.close();
        }
        decoder.stop();
        outflow.close();
        if (!loop.isHalted()) {
            listener.onClosed();
        }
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
        return trusted && busyReceiving && name.equals(server);
    }

    /** Returns what both ends of this stream know it by, and the ends of a relayed one would not. */
    byte[] binding() {
        return loop.environment().bindingOf(channel);
    }

    Traffic traffic() {
        return new Traffic(key, unread);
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
        if (closed) {
            return;
        }
        busyReceiving = decoder.bytesRead() - readAtLastBeat >= BUSY_BYTES_PER_BEAT;
        readAtLastBeat = decoder.bytesRead();
        unreadBeats = outflow.hasRoom() ? 0 : unreadBeats + 1;
        silentBeats = isThrottled() ? 0 : silentBeats + 1;
        if (isSilent()) {
            drop("it is silent");
        } else if (!admitted && ++handshakeBeats > handshakeBeatsAllowed()) {
            listener.onOverdue();
            drop("the handshake did not end");
        } else if (unreadBeats > MAX_UNREAD_BEATS) {
            drop("it does not read");
        } else {
            showLife();
        }
    }

    /** Says how far the stream has been read, and whether datagrams have come. */
    void sendReceipt() {
        sendReceipt(datagrams != null && datagrams.takeHeard());
    }

    private void sendReceipt(boolean heardDatagrams) {
        readAtLastReceipt = decoder.bytesRead();
        send(new Receipt(readAtLastReceipt, heardDatagrams));
    }

    private void onReceipt(Receipt receipt) {
        boolean hadRoom = hasRoom();
        if (outflow.acknowledge(receipt.streamBytes())) {
            unreadBeats = 0;
        }
        if (!hadRoom && hasRoom()) {
            listener.onWritable();
        }
        if (receipt.datagrams() && datagrams != null) {
            datagrams.onAnswered();
        }
    }

    private void showLife() {
        boolean heardDatagrams = datagrams != null && datagrams.takeHeard();
        if (heardDatagrams || (admitted && decoder.bytesRead() - readAtLastReceipt >= BYTES_WORTH_A_RECEIPT)) {
            sendReceipt(heardDatagrams);
        } else if (!spoke && isWritable()) {
            outflow.write(PING, true);
        }
        spoke = false;
        if (datagrams != null) {
            datagrams.beat();
        }
    }

    // Two workers have two connections on one link, and the heartbeats of one can queue behind the states of the other.
    private boolean isSilent() {
        return silentBeats > MAX_SILENT_BEATS
                && (silentBeats > MAX_SILENT_BEATS_ON_A_FULL_LINK
                        || !trusted
                        || !connections.isBusyReceivingFrom(name));
    }

    // The dialler waits a little longer, to hear the other end's reason.
    private long handshakeBeatsAllowed() {
        long nanos = connections.limits().handshakeTime().toNanos();
        long helloBytes =
                Math.min(dialled ? outflow.written() : decoder.bytesRead(), FrameDecoder.UNTRUSTED_LIMIT_BYTES);
        return (nanos + Connections.BEAT_NANOS - 1) / Connections.BEAT_NANOS
                + helloBytes / HANDSHAKE_BYTES_PER_BEAT
                + (dialled ? 2 : 0);
    }

    private byte[] newSecret() {
        ByteWriter secret = new ByteWriter();
        while (secret.size() < DatagramSeal.SECRET_BYTES) {
            secret.writeLong(loop.environment().unguessable());
        }
        return secret.toByteArray();
    }

    private void drop(String reason) {
        if (!closed && (admitted || trusted || connections.mayLog())) {
            LOG.info("{} closed its connection to {}: {}", loop.name(), name, reason);
        }
        close();
    }

    /** Returns a reason made fit for logs and frames, since it can quote what a stranger sent. */
    public static String printable(String reason) {
        StringBuilder text = new StringBuilder();
        reason.codePoints()
                .limit(MAX_REASON_LENGTH)
                .forEach(point -> text.appendCodePoint(
                        Character.isISOControl(point) || Character.getType(point) == Character.SURROGATE
                                ? '?'
                                : point));
        return text.toString();
    }

    /** The end of the stream's pipeline: it turns Netty's events into the node's. */
    final class Handler extends ChannelInboundHandlerAdapter {
        private final Consumer<Peer> onOpen;

        Handler(Consumer<Peer> onOpen) {
            this.onOpen = onOpen;
        }

        // Not in handlerAdded: a first write that fails there would be taken for a failure of the channel's
        // initializer.
        @Override
        public void channelActive(ChannelHandlerContext context) {
            if (loop.isHalted()) {
                context.close();
            } else {
                loop.event(() -> {
                    connections.add(Peer.this);
                    onOpen.accept(Peer.this);
                });
            }
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            if (!(message instanceof Ping) || !(trusted && admitted)) {
                int bytes = decoder.lastFrameBytes();
                loop.event(() -> receive((Message) message, bytes, false));
            }
        }

        // Part of a frame is a sign of life too: a large one can take long on a slow link.
        @Override
        public void channelReadComplete(ChannelHandlerContext context) {
            silentBeats = 0;
            if (!admitted && !dialled) {
                loop.event(() -> connections.handshakes().charge(Peer.this, decoder.bytesRead()));
            }
        }

        @Override
        public void channelWritabilityChanged(ChannelHandlerContext context) {
            loop.event(() -> {
                if (isWritable()) {
                    unreadBeats = 0;
                    outflow.onWritable();
                    listener.onWritable();
                }
            });
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            loop.event(Peer.this::close);
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable thrown) {
            loop.event(() -> {
                if (thrown instanceof DecoderException
                        && thrown.getCause() instanceof MalformedDataException malformed) {
                    reject(String.valueOf(malformed.getMessage()));
                } else if (thrown instanceof UntrustedPeerException && !closed) {
                    listener.onUntrusted(printable(String.valueOf(thrown.getMessage())));
                } else if (!(thrown instanceof IOException)) {
                    loop.failed("a pipeline", thrown);
                }
                close();
            });
        }
    }
}

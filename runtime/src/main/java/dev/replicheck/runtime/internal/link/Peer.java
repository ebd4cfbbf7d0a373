package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.Traffic;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.internal.wire.LinkMessage.Ping;
import dev.replicheck.runtime.internal.wire.LinkMessage.Refusal;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.Wire;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.DecoderException;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection, in messages. It is closed when it stays silent, or stops reading, or is not admitted in time. */
public final class Peer {
    private static final Logger LOG = LoggerFactory.getLogger(Peer.class);
    // Counted in beats rather than on the clock, so that a node that was paused first reads what has arrived.
    private static final int MAX_SILENT_BEATS = 4;
    private static final int MAX_BEATS_BEFORE_ADMISSION = 10;
    private static final int MAX_UNWRITABLE_BEATS = 30;
    private static final int CONGESTED_BYTES = 256 << 10;
    private static final int MAX_REASON_LENGTH = 500;

    static final byte[] PING = Wire.frame(new Ping());

    private final Connections connections;
    private final NodeLoop loop;
    private final Channel channel;
    private final FrameDecoder decoder;
    private final Runnable flush = this::flush;
    private PeerListener listener = message -> {};
    private String name = "a peer that has not said who it is";
    private Datagrams.@Nullable Path datagrams;
    private long key;
    private long unread;
    private int silentBeats;
    private int beatsBeforeAdmission;
    private int unwritableBeats;
    private boolean admitted;
    private boolean spoke;
    private boolean flushDue;
    private boolean closed;

    Peer(Connections connections, Channel channel, FrameDecoder decoder) {
        this.connections = connections;
        this.loop = connections.loop();
        this.channel = channel;
        this.decoder = decoder;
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
    }

    public long key() {
        return key;
    }

    /** Ends the handshake. */
    public void admit() {
        admitted = true;
    }

    public boolean isAdmitted() {
        return admitted;
    }

    /** Lets datagrams pass. The end that accepted learns where to send them from the first one that it gets. */
    public void useDatagrams(@Nullable Address dialled) {
        datagrams = connections.datagrams().open(this, dialled);
    }

    public void send(Message message) {
        unread += Wire.isHeartbeat(message) ? 0 : 1;
        write(Wire.frame(message));
    }

    /** Sends a frame that was encoded once for many peers. */
    public void sendFrame(byte[] frame) {
        unread++;
        write(frame);
    }

    /** Sends a frame that may be lost. Until a datagram has come from the peer, it goes on the stream. */
    public void sendUnreliably(byte[] frame) {
        if (!closed && (datagrams == null || !datagrams.send(frame)) && isWritable()) {
            sendFrame(frame);
        }
    }

    /** Returns whether the peer keeps up, so that it can be sent what could also wait. */
    public boolean isWritable() {
        return !closed && channel.isWritable();
    }

    /** Returns whether so much is queued that only what must be sent should be. */
    public boolean isCongested() {
        return !channel.isWritable() && channel.bytesBeforeWritable() > CONGESTED_BYTES;
    }

    /** Tells the peer why, and closes. */
    public void refuse(String reason, boolean permanent) {
        if (permanent) {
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
        channel.flush();
        channel.close();
        if (!loop.isHalted()) {
            listener.onClosed();
        }
    }

    void trust() {
        decoder.trust();
    }

    Traffic traffic() {
        return new Traffic(key, unread);
    }

    void receive(Message message, boolean datagram) {
        if (closed || message instanceof Ping) {
            return;
        }
        unread -= datagram || Wire.isHeartbeat(message) ? 0 : 1;
        try {
            if (datagram) {
                listener.onDatagram(message);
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
        unwritableBeats = channel.isWritable() ? 0 : unwritableBeats + 1;
        if (++silentBeats > MAX_SILENT_BEATS) {
            drop("it is silent");
        } else if (!admitted && ++beatsBeforeAdmission > MAX_BEATS_BEFORE_ADMISSION) {
            drop("the handshake did not end");
        } else if (unwritableBeats > MAX_UNWRITABLE_BEATS) {
            drop("it does not read");
        } else {
            if (!spoke && isWritable()) {
                write(PING);
            }
            spoke = false;
            if (datagrams != null) {
                datagrams.beat();
            }
        }
    }

    private void write(byte[] frame) {
        if (closed) {
            return;
        }
        spoke = true;
        channel.write(Unpooled.wrappedBuffer(frame), channel.voidPromise());
        if (!flushDue) {
            flushDue = true;
            loop.event(flush);
        }
    }

    private void drop(String reason) {
        LOG.info("{} closed its connection to {}: {}", loop.name(), name, reason);
        close();
    }

    private void flush() {
        flushDue = false;
        if (!closed) {
            channel.flush();
        }
    }

    /** Returns a reason made fit for logs and frames, since it can quote what a stranger sent. */
    public static String printable(String reason) {
        StringBuilder text = new StringBuilder();
        reason.codePoints()
                .limit(MAX_REASON_LENGTH)
                .forEach(point -> text.appendCodePoint(Character.isISOControl(point) ? '?' : point));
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
            if (!(message instanceof Ping)) {
                loop.event(() -> receive((Message) message, false));
            }
        }

        // Part of a frame is a sign of life too: a large one can take long on a slow link.
        @Override
        public void channelReadComplete(ChannelHandlerContext context) {
            silentBeats = 0;
        }

        @Override
        public void channelWritabilityChanged(ChannelHandlerContext context) {
            loop.event(() -> {
                if (isWritable()) {
                    unwritableBeats = 0;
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
                } else if (!(thrown instanceof IOException)) {
                    loop.failed("a pipeline", thrown);
                }
                close();
            });
        }
    }
}

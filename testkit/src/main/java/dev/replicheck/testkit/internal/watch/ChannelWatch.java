package dev.replicheck.testkit.internal.watch;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.LinkMessage.ClientHello;
import dev.replicheck.runtime.internal.wire.LinkMessage.Goodbye;
import dev.replicheck.runtime.internal.wire.LinkMessage.Refusal;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.StateMessage.Synced;
import dev.replicheck.runtime.internal.wire.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.DatagramPacket;
import java.io.ByteArrayOutputStream;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sits first in the pipeline of a gateway's or a worker's channel, and reads what goes onto the wire. */
final class ChannelWatch extends ChannelDuplexHandler {
    private static final byte SNAPSHOT_TAG = Wire.frame(new Snapshot(
            new Envelope(new EntityId(1), EntityVersion.NONE, 0, null, null), Bytes.NONE, List.of(), 0, List.of()))[
            Wire.LENGTH_BYTES];
    private static final byte SYNCED_TAG = Wire.frame(new Synced())[Wire.LENGTH_BYTES];
    private static final byte GOODBYE_TAG = Wire.frame(new Goodbye())[Wire.LENGTH_BYTES];

    private final ClusterWatch cluster;
    private final NodeWatch node;

    /** The start of what a client has said, until its hello is whole. */
    private @Nullable ByteArrayOutputStream greeting;

    private @Nullable NeedToKnow client;
    private @Nullable Readership readership;
    private long heardAt;
    private boolean isParting;
    private boolean isSynced;

    ChannelWatch(ClusterWatch cluster, NodeWatch node, boolean awaitsHello) {
        this.cluster = cluster;
        this.node = node;
        greeting = awaitsHello ? new ByteArrayOutputStream() : null;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object read) {
        heardAt = cluster.ledger.world.now();
        isParting = readership != null && read instanceof ByteBuf said && endsInGoodbye(said);
        if (greeting != null && read instanceof ByteBuf bytes) {
            greeting.writeBytes(ByteBufUtil.getBytes(bytes));
            Frames.read(greeting.toByteArray(), false, (frame, message) -> {
                if (greeting != null && message instanceof ClientHello hello) {
                    NeedToKnow greeted = new NeedToKnow(cluster, node, context.channel(), hello);
                    greeting = null;
                    client = greeted;
                    node.clients.putIfAbsent(hello.key(), greeted);
                    context.channel().closeFuture().addListener(closed -> node.clients.remove(hello.key(), greeted));
                }
            });
        }
        context.fireChannelRead(read);
    }

    @Override
    public void write(ChannelHandlerContext context, Object written, ChannelPromise promise) {
        if (written instanceof DatagramPacket packet) {
            NeedToKnow to =
                    node.clients.get(packet.content().getLongLE(packet.content().readerIndex()));
            if (to != null) {
                node.decode(packet.content(), true).forEach(message -> to.sent(message, 0));
            }
        } else if (written instanceof ByteBuf bytes && client != null) {
            List<Message> messages = node.decode(bytes, false);
            for (Message message : messages) {
                isParting |= message instanceof Refusal;
                client.sent(message, bytes.readableBytes() / messages.size());
            }
        } else if (written instanceof ByteBuf bytes && node.isWorker() && mayMatter(bytes)) {
            node.decode(bytes, false).forEach(message -> workerSent(message, context.channel()));
        }
        context.write(written, promise);
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (client != null) {
            client.hasLagged = true;
            readership = readership != null ? readership : watchReads(context.channel());
        }
        context.fireChannelWritabilityChanged();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable thrown) {
        isParting = true;
        context.fireExceptionCaught(thrown);
    }

    @Override
    public void close(ChannelHandlerContext context, ChannelPromise promise) {
        if (client != null
                && readership != null
                && !isParting
                && context.channel().isActive()
                && node.process != null
                && !node.process.isHalted()) {
            readership.dropped(node, client.player, heardAt);
        }
        context.close(promise);
    }

    private @Nullable Readership watchReads(Channel channel) {
        NodeWatch reader =
                channel.remoteAddress() instanceof InetSocketAddress at ? cluster.node(at.getHostString()) : null;
        Channel stream = reader == null ? null : reader.stream;
        return stream != null
                        && stream.localAddress() instanceof InetSocketAddress local
                        && local.getPort() == ((InetSocketAddress) channel.remoteAddress()).getPort()
                ? new Readership(cluster, stream)
                : null;
    }

    /** A goodbye has no fields, and is the last that a client says. */
    private static boolean endsInGoodbye(ByteBuf said) {
        return said.isReadable() && said.getByte(said.writerIndex() - 1) == GOODBYE_TAG;
    }

    /** Most of what a worker sends is deltas, whose effect the proxies show. */
    private static boolean mayMatter(ByteBuf frames) {
        for (int at = frames.readerIndex();
                at + Wire.LENGTH_BYTES < frames.writerIndex();
                at += Wire.LENGTH_BYTES + frames.getIntLE(at)) {
            byte tag = frames.getByte(at + Wire.LENGTH_BYTES);
            if (tag == SNAPSHOT_TAG || tag == SYNCED_TAG || tag == GOODBYE_TAG) {
                return true;
            }
        }
        return false;
    }

    private void workerSent(Message message, Channel channel) {
        EntityWatch entity = message instanceof Snapshot snapshot
                ? cluster.entity(snapshot.envelope().id())
                : null;
        NodeWatch receiver = entity != null && channel.remoteAddress() instanceof InetSocketAddress to
                ? cluster.node(to.getHostString())
                : null;
        if (message instanceof Snapshot snapshot && entity != null && (receiver == null || !receiver.isWorker())) {
            EntityVersion version = snapshot.envelope().version();
            if (isSynced && version.sequence() == 1 && !node.hasSkipped) {
                entity.events.opened();
            } else {
                entity.events.passedOver(null, EntityWatch.versionOf(version));
            }
        } else if (message instanceof Goodbye) {
            node.saidGoodbye();
        }
        isSynced |= message instanceof Synced;
    }
}

package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.wire.Message;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.DecoderException;
import java.io.IOException;
import java.util.function.Consumer;

/** The end of a stream's pipeline: it turns Netty's events into the node's. */
final class PeerHandler extends ChannelInboundHandlerAdapter {
    private final Switchboard switchboard;
    private final NodeLoop loop;
    private final Peer peer;
    private final Consumer<Peer> onOpen;

    PeerHandler(Switchboard switchboard, Peer peer, Consumer<Peer> onOpen) {
        this.switchboard = switchboard;
        this.loop = switchboard.loop();
        this.peer = peer;
        this.onOpen = onOpen;
    }

    // Not in handlerAdded: a first write that fails there would be taken for a failure of the channel's initializer.
    @Override
    public void channelActive(ChannelHandlerContext context) {
        if (loop.isHalted()) {
            context.close();
        } else {
            loop.event(() -> {
                switchboard.add(peer);
                onOpen.accept(peer);
            });
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        loop.event(() -> peer.receive((Message) message, false));
    }

    // Part of a frame is a sign of life too: a large one can take long on a slow link.
    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        peer.heard();
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        loop.event(peer::writabilityChanged);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        loop.event(peer::close);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable thrown) {
        loop.event(() -> {
            if (thrown instanceof DecoderException && thrown.getCause() instanceof MalformedDataException malformed) {
                peer.reject(String.valueOf(malformed.getMessage()));
            } else if (!(thrown instanceof IOException)) {
                loop.failed("a pipeline", thrown);
            }
            peer.close();
        });
    }
}

package dev.replicheck.runtime.internal.socket;

import dev.replicheck.runtime.internal.wire.LinkMessage.Refusal;
import dev.replicheck.runtime.internal.wire.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.List;

/** Stands before TLS on a server, and tells a node that dials without it why it is refused, in a frame that it can read. */
final class PlainTextGuard extends ByteToMessageDecoder {
    // A handshake record, of version 3.1 to 3.4.
    private static final int LOWEST_START = 0x160301;
    private static final int HIGHEST_START = 0x160304;
    private static final int START_BYTES = 3;
    private static final byte[] REFUSAL = Wire.frame(new Refusal(
            "This server takes only TLS: set up the node that dials it with tls(...), which Replicheck 0.1.0 lacks",
            true));

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        if (in.readableBytes() < START_BYTES) {
            return;
        }
        int start = in.getUnsignedMedium(in.readerIndex());
        if (start >= LOWEST_START && start <= HIGHEST_START) {
            context.pipeline().remove(this);
        } else {
            in.skipBytes(in.readableBytes());
            context.writeAndFlush(Unpooled.wrappedBuffer(REFUSAL));
            context.close();
        }
    }
}

package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.wire.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.DecoderException;
import java.util.ArrayList;
import java.util.List;

/** Cuts a stream into messages. It checks a frame's length before it waits for, or allocates, that many bytes. */
public final class FrameDecoder extends ByteToMessageDecoder {
    /** The largest frame from a client, or from anyone who has not proved the secret. */
    public static final int UNTRUSTED_LIMIT_BYTES = 1 << 20;

    /** The largest frame from a worker, a gateway or the coordinator. */
    public static final int TRUSTED_LIMIT_BYTES = 64 << 20;

    private int limitBytes = UNTRUSTED_LIMIT_BYTES;
    private boolean failed;

    void trust() {
        limitBytes = TRUSTED_LIMIT_BYTES;
    }

    // Most reads are one whole frame, which needs none of the superclass's lists and buffers.
    @Override
    public void channelRead(ChannelHandlerContext context, Object read) throws Exception {
        if (failed || actualReadableBytes() > 0 || !(read instanceof ByteBuf in) || !isOneFrame(in)) {
            super.channelRead(context, read);
            return;
        }
        List<Object> decoded = new ArrayList<>(1);
        try {
            decode(context, in, decoded);
        } catch (RuntimeException e) {
            throw new DecoderException(e);
        } finally {
            in.release();
        }
        context.fireChannelRead(decoded.get(0));
    }

    private static boolean isOneFrame(ByteBuf in) {
        return in.readableBytes() >= Wire.LENGTH_BYTES
                && in.getUnsignedIntLE(in.readerIndex()) == in.readableBytes() - Wire.LENGTH_BYTES;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        if (failed) {
            in.skipBytes(in.readableBytes());
            return;
        }
        if (in.readableBytes() < Wire.LENGTH_BYTES) {
            return;
        }
        try {
            long length = in.getUnsignedIntLE(in.readerIndex());
            if (length > limitBytes) {
                throw new MalformedDataException("A frame of " + length + " bytes passes the limit of " + limitBytes);
            }
            if (in.readableBytes() >= Wire.LENGTH_BYTES + length) {
                byte[] body = new byte[(int) length];
                in.skipBytes(Wire.LENGTH_BYTES).readBytes(body);
                out.add(Wire.read(new ByteReader(body)));
            }
        } catch (MalformedDataException e) {
            failed = true;
            in.skipBytes(in.readableBytes());
            throw e;
        }
    }
}

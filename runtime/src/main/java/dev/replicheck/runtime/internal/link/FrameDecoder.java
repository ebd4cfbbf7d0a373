package dev.replicheck.runtime.internal.link;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.DecoderException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts a stream into messages. It checks a frame's length before it waits for, or allocates, that many bytes. */
public final class FrameDecoder extends ByteToMessageDecoder {
    /** The largest frame from a client, or from anyone who has not proved the secret. */
    public static final int UNTRUSTED_LIMIT_BYTES = 1 << 20;

    /** The largest frame from a worker, a gateway or the coordinator. */
    public static final int TRUSTED_LIMIT_BYTES = 64 << 20;

    /** A frame beyond this does not fit a channel's buffer, and can take seconds on a slow link. */
    static final int LARGE_FRAME_BYTES = 64 << 10;

    private static final int START_OF_TLS = 0x0316;

    private int limitBytes = UNTRUSTED_LIMIT_BYTES;
    private boolean failed;
    private long bytesRead;
    private int lastFrameBytes;
    private boolean insideLargeFrame;

    void trust() {
        limitBytes = TRUSTED_LIMIT_BYTES;
    }

    /** Decodes no more. */
    void stop() {
        failed = true;
    }

    long bytesRead() {
        return bytesRead;
    }

    int lastFrameBytes() {
        return lastFrameBytes;
    }

    boolean isInsideLargeFrame() {
        return insideLargeFrame;
    }

    // Most reads are one whole frame, which needs none of the superclass's lists and buffers.
    @Override
    public void channelRead(ChannelHandlerContext context, Object read) throws Exception {
        bytesRead += read instanceof ByteBuf bytes ? bytes.readableBytes() : 0;
        if (failed || actualReadableBytes() > 0 || !(read instanceof ByteBuf in) || !isOneFrame(in)) {
            super.channelRead(context, read);
            return;
        }
        Message message;
        try {
            message = requireNonNull(next(in));
        } catch (RuntimeException e) {
            throw new DecoderException(e);
        } finally {
            in.release();
        }
        context.fireChannelRead(message);
    }

    private static boolean isOneFrame(ByteBuf in) {
        return in.readableBytes() >= Wire.LENGTH_BYTES
                && in.getUnsignedIntLE(in.readerIndex()) == in.readableBytes() - Wire.LENGTH_BYTES;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        Message message = next(in);
        if (message != null) {
            out.add(message);
        }
    }

    /** Takes the next frame, if all of it is there. */
    private @Nullable Message next(ByteBuf in) {
        if (failed) {
            in.skipBytes(in.readableBytes());
            return null;
        }
        if (in.readableBytes() < Wire.LENGTH_BYTES) {
            return null;
        }
        try {
            long length = in.getUnsignedIntLE(in.readerIndex());
            if (length > limitBytes) {
                throw new MalformedDataException("A frame of " + length + " bytes passes the limit of " + limitBytes
                        + ((length & 0xFFFF) == START_OF_TLS ? ". It looks like TLS, which is not set up here" : ""));
            }
            if (in.readableBytes() < Wire.LENGTH_BYTES + length) {
                insideLargeFrame = length > LARGE_FRAME_BYTES;
                return null;
            }
            insideLargeFrame = false;
            lastFrameBytes = (int) length;
            byte[] body = new byte[(int) length];
            in.skipBytes(Wire.LENGTH_BYTES).readBytes(body);
            return Wire.read(new ByteReader(body));
        } catch (MalformedDataException e) {
            failed = true;
            in.skipBytes(in.readableBytes());
            throw e;
        }
    }
}

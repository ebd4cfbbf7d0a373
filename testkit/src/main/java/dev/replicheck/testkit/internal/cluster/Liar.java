package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.LinkMessage.ClientHello;
import dev.replicheck.runtime.internal.wire.StateMessage.Want;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.testkit.internal.watch.Frames;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Makes one connection of an honest client that of a modified one. Its hello claims to hold entities that it does not, and
 * once it is admitted it asks for each of them.
 */
final class Liar extends ChannelDuplexHandler {
    private final Collection<EntityId> coveted;
    private final BooleanSupplier isAdmitted;
    private boolean hasClaimed;
    private boolean hasAsked;

    Liar(Collection<EntityId> coveted, BooleanSupplier isAdmitted) {
        this.coveted = coveted;
        this.isAdmitted = isAdmitted;
    }

    @Override
    public void write(ChannelHandlerContext context, Object written, ChannelPromise promise) {
        if (hasClaimed
                || !(written instanceof ByteBuf bytes)
                || !(Frames.decode(ByteBufUtil.getBytes(bytes), false) instanceof ClientHello hello)) {
            context.write(written, promise);
            return;
        }
        hasClaimed = true;
        bytes.release();
        Set<EntityId> claimed = new LinkedHashSet<>(hello.held());
        claimed.addAll(coveted);
        ClientHello lie = new ClientHello(
                hello.protocol(),
                hello.player(),
                hello.token(),
                hello.boot(),
                hello.attempt(),
                hello.key(),
                hello.schema(),
                List.copyOf(claimed),
                hello.credentials());
        context.write(Unpooled.wrappedBuffer(Wire.frame(lie)), promise);
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        context.fireChannelReadComplete();
        if (!hasAsked && context.channel().isActive() && isAdmitted.getAsBoolean()) {
            hasAsked = true;
            coveted.forEach(id -> context.write(Unpooled.wrappedBuffer(Wire.frame(new Want(id)))));
            context.flush();
        }
    }
}

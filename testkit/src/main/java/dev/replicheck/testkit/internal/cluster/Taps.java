package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.testkit.cluster.Wiretap;
import dev.replicheck.testkit.internal.probe.WireDescriber;
import dev.replicheck.testkit.internal.run.Run;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.DatagramPacket;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what nodes write to their channels. Until a test asks for a tap, no pipeline has anything of this in it. */
final class Taps {
    /** One message on its way, with its framing. */
    record Frame(
            String from,
            String to,
            boolean datagram,
            String kind,
            @Nullable EntityId entity,
            byte[] bytes) {}

    private final Run run;
    private final Roster roster;
    private final List<List<Frame>> logs = new ArrayList<>();

    Taps(Run run, Roster roster) {
        this.run = run;
        this.roster = roster;
    }

    Wiretap open() {
        run.requireSimulatedNetwork("a wiretap");
        List<Frame> log = new ArrayList<>();
        logs.add(log);
        if (logs.size() == 1) {
            roster.all().forEach(node -> node.channels().forEach(channel -> attach(node.name(), channel)));
        }
        return new TapView(log, frame -> true);
    }

    void attach(String node, Channel channel) {
        if (logs.isEmpty()) {
            return;
        }
        channel.pipeline().addFirst(new ChannelOutboundHandlerAdapter() {
            @Override
            public void write(ChannelHandlerContext context, Object written, ChannelPromise promise) {
                if (written instanceof DatagramPacket packet) {
                    datagram(node, packet.recipient().getHostString(), ByteBufUtil.getBytes(packet.content()));
                } else if (written instanceof ByteBuf bytes
                        && channel.remoteAddress() instanceof InetSocketAddress to) {
                    stream(node, to.getHostString(), ByteBufUtil.getBytes(bytes));
                }
                context.write(written, promise);
            }
        });
    }

    private void stream(String from, String to, byte[] written) {
        ByteReader in = new ByteReader(written);
        while (in.remaining() > 0) {
            int start = written.length - in.remaining();
            Message message = Wire.read(new ByteReader(in.readRaw(in.readInt())));
            keep(from, to, false, message, Arrays.copyOfRange(written, start, written.length - in.remaining()));
        }
    }

    private void datagram(String from, String to, byte[] written) {
        keep(from, to, true, WireDescriber.readDatagram(written), written);
    }

    private void keep(String from, String to, boolean datagram, Message message, byte[] bytes) {
        if (!Wire.isHeartbeat(message)) {
            String kind = message.getClass().getSimpleName();
            Frame frame = new Frame(from, to, datagram, kind, WireDescriber.entityOf(message), bytes);
            logs.forEach(log -> log.add(frame));
        }
    }
}

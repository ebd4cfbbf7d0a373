package dev.replicheck.runtime.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.internal.node.FakeEnvironment;
import dev.replicheck.runtime.internal.node.FakeEnvironment.FakePeer;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.wire.LinkMessage.Goodbye;
import dev.replicheck.runtime.internal.wire.LinkMessage.Proof;
import dev.replicheck.runtime.internal.wire.LinkMessage.Refusal;
import dev.replicheck.runtime.internal.wire.LinkMessage.Welcome;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.Wire;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class InflowTest {
    private final FakeEnvironment world = new FakeEnvironment();
    private final List<Message> heard = new ArrayList<>();
    private Peer peer;
    private FakePeer far;

    @BeforeEach
    void connect() {
        new Connections(new NodeLoop(world)).listen(accepted -> peer = accepted);
        far = world.dial();
        peer.admit();
        peer.setListener(heard::add);
    }

    @Test
    void theSameMessagesComeHoweverTheBytesAreCut() {
        List<Message> said = List.of(new Welcome(7), new Goodbye(), new Refusal("x".repeat(300), true), new Goodbye());
        byte[] bytes = framesOf(said);

        for (int size = 1; size <= bytes.length; size++) {
            heard.clear();
            for (int at = 0; at < bytes.length; at += size) {
                arrive(bytes, at, Math.min(size, bytes.length - at));
            }
            assertThat(heard).as("in reads of %d bytes", size).isEqualTo(said);
        }
    }

    @Test
    void trustThatOneMessageEarnsCountsForTheNextOfTheSameRead() {
        peer.setListener(message -> {
            peer.trust();
            heard.add(message);
        });
        byte[] bytes = framesOf(List.of(new Goodbye(), new Proof(new byte[2 << 20])));

        arrive(bytes, 0, 100);
        assertThat(peer.isInsideLargeFrame()).isTrue();
        arrive(bytes, 100, bytes.length - 100);

        assertThat(heard).hasExactlyElementsOfTypes(Goodbye.class, Proof.class);
        assertThat(peer.isInsideLargeFrame()).isFalse();
    }

    @Test
    void nothingIsDecodedAfterALengthThatPassesTheLimit() {
        byte[] bytes = framesOf(List.of(new Welcome(1), new Goodbye(), new Welcome(2)));
        bytes[Wire.frame(new Welcome(1)).length + 3] = -1;

        arrive(bytes, 0, bytes.length);

        assertThat(heard).containsExactly(new Welcome(1));
        assertThat(far.heard(Refusal.class)).singleElement().asString().contains("4278190081 bytes passes the limit");
        assertThat(far.channel().isOpen()).isFalse();
    }

    @Test
    void theAnswersToOneReadLeaveTogether() {
        List<String> flushes = new ArrayList<>();
        far.channel().pipeline().addFirst(new ChannelOutboundHandlerAdapter() {
            @Override
            public void flush(ChannelHandlerContext context) {
                flushes.add("flush");
                context.flush();
            }
        });
        peer.setListener(peer::send);
        byte[] bytes = framesOf(List.of(new Welcome(1), new Welcome(2), new Welcome(3)));

        arrive(bytes, 0, bytes.length - 1);

        assertThat(far.heard()).containsExactly(new Welcome(1), new Welcome(2));
        assertThat(flushes).hasSize(1);
    }

    @Test
    void answersThatWaitForTheEndOfAReadNeverFillTheStream() {
        List<Boolean> writable = new ArrayList<>();
        peer.setListener(message -> {
            writable.add(peer.isWritable());
            peer.send(message);
        });
        byte[] bytes = framesOf(Collections.nCopies(2000, new Goodbye()));

        arrive(bytes, 0, bytes.length);

        assertThat(writable).hasSize(2000).containsOnly(true);
        assertThat(far.heard()).hasSize(2000);
    }

    private void arrive(byte[] bytes, int from, int length) {
        far.channel().writeInbound(Unpooled.wrappedBuffer(bytes, from, length));
    }

    private static byte[] framesOf(List<Message> messages) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        messages.forEach(message -> bytes.writeBytes(Wire.frame(message)));
        return bytes.toByteArray();
    }
}

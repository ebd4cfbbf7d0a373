package dev.replicheck.simnet.conformance;

import static dev.replicheck.simnet.Probe.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.WriteBufferWaterMark;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FlowTest extends Conformance {
    @BeforeEach
    void shrinkTheBuffers() {
        dialler.option(ChannelOption.SO_SNDBUF, 65_536);
        acceptor.option(ChannelOption.SO_RCVBUF, 65_536);
    }

    @Test
    void nothingLeavesBeforeAFlush() {
        connect();
        ChannelFuture write = client.channel.write(bytes("one "));
        client.channel.write(bytes("two"));
        idle();
        assertThat(write.isDone()).isFalse();
        assertThat(server.text()).isEmpty();
        client.channel.flush();
        assertThat(write.isSuccess()).isTrue();
        await(() -> server.text().equals("one two"));
    }

    @Test
    void aCancelledWriteIsNotSent() {
        connect();
        client.channel.write(bytes("cancelled ")).cancel(false);
        client.channel.writeAndFlush(bytes("kept"));
        await(() -> server.bytes >= 4);
        assertThat(server.text()).isEqualTo("kept");
    }

    @Test
    void aListenerThatWritesComesAfterWhatWasFlushed() {
        connect();
        client.channel.write(bytes("1")).addListener(done -> client.channel.writeAndFlush(bytes("3")));
        client.channel.writeAndFlush(bytes("2"));
        await(() -> server.bytes == 3);
        assertThat(server.text()).isEqualTo("123");
    }

    @Test
    void onlyBuffersCanBeWritten() {
        connect();
        assertThat(failureOf(client.channel.writeAndFlush("text")))
                .isInstanceOf(UnsupportedOperationException.class)
                .hasMessageStartingWith("unsupported message type: String");
        assertThat(client.channel.isActive()).isTrue();
    }

    @Test
    void anEmptyWriteSucceedsAndIsNeverRead() {
        connect();
        succeed(client.channel.writeAndFlush(Unpooled.EMPTY_BUFFER));
        idle();
        assertThat(server.reads).isEmpty();
    }

    @Test
    void aLargeWriteArrivesWholeInSeveralReads() {
        connect();
        String text = "0123456789abcde".repeat(FLOOD / 15);
        client.channel.writeAndFlush(bytes(text));
        await(() -> server.bytes == text.length());
        assertThat(server.text().equals(text)).isTrue();
        assertThat(server.reads.size()).isGreaterThan(1);
    }

    @Test
    void withoutAutoReadEachReadMustBeAskedFor() {
        acceptor.childOption(ChannelOption.AUTO_READ, false);
        connect();
        client.channel.writeAndFlush(bytes("one"));
        idle();
        assertThat(server.reads).isEmpty();
        server.channel.read();
        await(() -> server.bytes == 3);
        client.channel.writeAndFlush(bytes("two"));
        idle();
        assertThat(server.reads).containsExactly("one");
    }

    @Test
    void autoReadCanBeTurnedOffAndOnAgain() {
        connect();
        server.channel.config().setAutoRead(false);
        client.channel.writeAndFlush(bytes("one "));
        client.channel.writeAndFlush(bytes("two"));
        idle();
        assertThat(server.reads).isEmpty();
        server.channel.config().setAutoRead(true);
        await(() -> server.text().equals("one two"));
    }

    @Test
    void aPeerThatDoesNotReadMakesTheChannelUnwritableUntilItDoes() {
        acceptor.childOption(ChannelOption.AUTO_READ, false);
        connect();
        ChannelFuture write = client.channel.writeAndFlush(Unpooled.wrappedBuffer(new byte[FLOOD]));
        idle();
        assertThat(write.isDone()).isFalse();
        assertThat(client.channel.bytesBeforeWritable()).isGreaterThan(FLOOD - 65_536);
        server.channel.config().setAutoRead(true);
        await(() -> server.bytes == FLOOD);
        assertThat(write.isSuccess()).isTrue();
        assertThat(client.events).containsExactly("registered", "active", "unwritable", "writable");
    }

    @Test
    void unflushedWritesCountAgainstTheWaterMarks() {
        dialler.option(ChannelOption.WRITE_BUFFER_WATER_MARK, new WriteBufferWaterMark(500, 1_000));
        connect();
        client.channel.write(bytes("x".repeat(400)));
        client.channel.write(bytes("x".repeat(400)));
        assertThat(client.channel.isWritable()).isTrue();
        assertThat(client.channel.bytesBeforeUnwritable()).isEqualTo(9);
        client.channel.write(bytes("x"));
        assertThat(client.channel.isWritable()).isFalse();
        client.channel.flush();
        assertThat(client.events).endsWith("unwritable", "writable");
    }

    @Test
    void theHighWaterMarkIsCrossedByTheSameWrite() {
        connect();
        int writes = 0;
        for (; client.channel.isWritable(); writes++) {
            client.channel.write(bytes("x".repeat(928)), client.channel.voidPromise());
        }
        assertThat(writes).isEqualTo(65);
    }

    @Test
    void aResetFailsWritesThatAreWaiting() {
        dialler.option(ChannelOption.AUTO_READ, false);
        acceptor.childOption(ChannelOption.AUTO_READ, false);
        connect();
        ChannelFuture write = client.channel.writeAndFlush(Unpooled.wrappedBuffer(new byte[FLOOD]));
        idle();
        server.channel.close();
        assertThat(failureOf(write)).isInstanceOf(IOException.class);
        await(() -> client.saw("inactive"));
    }

    @Test
    void aHeapBufferIsCopiedWhenItIsWritten() {
        connect();
        byte[] scratch = {'a'};

        client.channel.write(Unpooled.wrappedBuffer(scratch));
        scratch[0] = 'b';
        client.channel.writeAndFlush(Unpooled.wrappedBuffer(scratch));
        await(() -> server.bytes == 2);

        assertThat(server.text()).isEqualTo("ab");
    }
}

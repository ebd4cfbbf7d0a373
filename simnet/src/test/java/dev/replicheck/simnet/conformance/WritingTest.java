package dev.replicheck.simnet.conformance;

import static dev.replicheck.simnet.Probe.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelProgressiveFuture;
import io.netty.channel.ChannelProgressiveFutureListener;
import io.netty.channel.ChannelProgressivePromise;
import io.netty.channel.DefaultFileRegion;
import io.netty.channel.FileRegion;
import java.io.File;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WritingTest extends Conformance {
    @Test
    void aListenersFlushLeavesOnlyAfterTheListenerHasReturned() {
        connect();
        List<String> told = new ArrayList<>();
        client.channel.write(bytes("1")).addListener(first -> {
            client.channel.writeAndFlush(bytes("3")).addListener(third -> told.add("3"));
            client.channel.write(bytes("unflushed"));
            told.add("1");
        });
        client.channel.write(bytes("2")).addListener(second -> told.add("2"));
        client.channel.flush();
        assertThat(told).containsExactly("1", "2", "3");
        idle();
        assertThat(server.text()).isEqualTo("123");
    }

    @Test
    void aListenerThatFlushesAndClosesLosesItsOwnWriteButNotEarlierOnes() {
        connect();
        List<ChannelFuture> writes = new ArrayList<>();
        client.channel.write(bytes("1")).addListener(first -> {
            writes.add(client.channel.writeAndFlush(bytes("3")));
            client.channel.close();
        });
        writes.add(client.channel.write(bytes("2")));
        client.channel.flush();
        await(() -> server.saw("inactive"));
        assertThat(server.text()).isEqualTo("12");
        assertThat(writes).hasSize(2).allMatch(write -> write.cause() instanceof ClosedChannelException);
    }

    @Test
    void aChainOfListenersThatEachWriteLetsOtherWorkIn() {
        connect();
        int[] written = {0};
        client.channel.write(bytes("x")).addListener(new ChannelFutureListener() {
            @Override
            public void operationComplete(ChannelFuture done) {
                if (++written[0] < 500) {
                    client.channel.writeAndFlush(bytes("x")).addListener(this);
                }
            }
        });
        client.channel.flush();
        assertThat(written[0]).isBetween(16, 17);
        await(() -> server.bytes == 500);
    }

    @Test
    void aHeapBufferFromTheChannelsAllocatorIsCopiedToo() {
        connect();
        ByteBuf scratch = client.channel.alloc().heapBuffer().writeByte('a');
        client.channel.write(scratch.retainedDuplicate());
        client.channel.writeAndFlush(scratch.setByte(0, 'b'));
        await(() -> server.bytes == 2);
        assertThat(server.text()).isEqualTo("ab");
    }

    @Test
    void compositeAndEmptyBuffersKeepTheirOrderAndAreReleased() {
        connect();
        ByteBuf composite = client.channel.alloc().compositeBuffer().addComponents(true, bytes("a"), bytes("b"));
        client.channel.write(composite);
        client.channel.write(Unpooled.EMPTY_BUFFER);
        client.channel.writeAndFlush(bytes("c").asReadOnly());
        await(() -> server.text().equals("abc"));
        assertThat(composite.refCnt()).isZero();
    }

    @Test
    void aPartOfAFileCanBeWritten(@TempDir Path folder) throws IOException {
        File file = Files.writeString(folder.resolve("file"), "0123456789").toFile();
        connect();
        FileRegion region = new DefaultFileRegion(file, 2, 5);
        client.channel.write(bytes("<"));
        client.channel.write(region);
        client.channel.writeAndFlush(bytes(">"));
        await(() -> server.text().equals("<23456>"));
        assertThat(region.refCnt()).isZero();
        assertThat(failureOf(client.channel.writeAndFlush(new DefaultFileRegion(file, 0, 11))))
                .isInstanceOf(IOException.class);
    }

    @Test
    void aLargeWriteReportsItsProgress() {
        connect();
        List<Long> steps = new ArrayList<>();
        ChannelProgressivePromise promise = client.channel.newProgressivePromise();
        promise.addListener(new ChannelProgressiveFutureListener() {
            @Override
            public void operationProgressed(ChannelProgressiveFuture future, long progress, long total) {
                steps.add(progress);
            }

            @Override
            public void operationComplete(ChannelProgressiveFuture future) {}
        });
        succeed(client.channel.writeAndFlush(Unpooled.wrappedBuffer(new byte[FLOOD]), promise));
        assertThat(steps).isSorted().endsWith((long) FLOOD);
    }

    @Test
    void withoutAutoCloseAFailedWriteShutsOnlyTheOutput() {
        dialler.option(ChannelOption.AUTO_CLOSE, false).option(ChannelOption.AUTO_READ, false);
        acceptor.childOption(ChannelOption.SO_LINGER, 0);
        connect();
        server.channel.writeAndFlush(bytes("last words"));
        succeed(server.channel.close());
        idle();
        assertThat(failureOf(client.channel.writeAndFlush(bytes("late")))).isInstanceOf(IOException.class);
        client.channel.read();
        await(() -> client.text().equals("last words"));
    }
}
